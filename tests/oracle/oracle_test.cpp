#include <gtest/gtest.h>

#include "enumerator.hpp"
#include "generator.hpp"
#include "judge.hpp"

namespace oracle {
namespace {

std::vector<Program> programs(std::uint64_t seed, std::size_t count, std::uint32_t features = all_features,
                              std::uint32_t required = 0, Model model = Model::sc) {
  std::vector<Program> all;
  while (all.size() < count) all.push_back(generate(seed + all.size(), features, required, model));
  return all;
}

Program two_threads(Block first, Block second) {
  const Block main = {{.kind = Kind::spawn, .object = 1},
                      {.kind = Kind::spawn, .object = 2},
                      {.kind = Kind::join, .object = 1},
                      {.kind = Kind::join, .object = 2}};
  return {.threads = {main, std::move(first), std::move(second)}};
}

TEST(Enumerator, SeesBothOrdersOfARace) {
  const Behaviour seen = *enumerate(
      two_threads({{.kind = Kind::store, .left = {.offset = 2}}},
                  {{.kind = Kind::load}, {.kind = Kind::observe, .left = {Value::Source::register0}}}));
  EXPECT_EQ(seen.lines, (std::set<std::string>{"end 0 3", "end 0 5", "end 1 0", "end 2 3", "end 2 5"}));
  EXPECT_EQ(seen.findings, std::set<std::string>{"data-race"});
}

TEST(Enumerator, NeedsAPreemptionToDeadlockOnLockOrder) {
  const auto nest = [](std::uint8_t outer, std::uint8_t inner) -> Block {
    return {{.kind = Kind::lock, .object = outer, .body = {{.kind = Kind::lock, .object = inner}}}};
  };
  const Program program = two_threads(nest(0, 1), nest(1, 0));
  EXPECT_EQ(enumerate(program, {.preemptions = 1})->findings, std::set<std::string>{"deadlock"});
  EXPECT_TRUE(enumerate(program, {.preemptions = 0})->findings.empty());
  EXPECT_TRUE(enumerate(two_threads(nest(0, 1), nest(0, 1)))->findings.empty());
}

TEST(Enumerator, FindsRacesByHappensBefore) {
  const auto races = [](Ordering store, Ordering load, Ordering fence) {
    const Place flag = {.region = Place::Region::atomic};
    const Block writer = {
        {.kind = Kind::store},
        {.kind = Kind::store, .place = flag, .left = {.offset = 1}, .orders = {.store = store}}};
    const Block reader = {
        {.kind = Kind::spin, .place = flag, .right = {.offset = 1}, .orders = {.load = load}},
        {.kind = Kind::fence, .orders = {.update = fence}},
        {.kind = Kind::load}};
    return enumerate(two_threads(writer, reader))->findings.contains("data-race");
  };
  EXPECT_FALSE(races(Ordering::release, Ordering::acquire, Ordering::relaxed));
  EXPECT_FALSE(races(Ordering::release, Ordering::relaxed, Ordering::acquire));
  EXPECT_TRUE(races(Ordering::release, Ordering::relaxed, Ordering::release));
  EXPECT_TRUE(races(Ordering::relaxed, Ordering::acquire, Ordering::seq_cst));
}

TEST(Generator, ProgramsSurviveEncoding) {
  for (const Model model : {Model::sc, Model::c11})
    for (const Program& program : programs(1, 500, everything, 0, model))
      EXPECT_EQ(decode(encode(program)), program);
}

TEST(Oracle, AgreesWithEveryCompleteStrategy) {
  Judge judge;
  for (std::uint64_t seed = 1; seed <= 200; seed += 40)
    for (const Disagreement& found : judge.examine(programs(seed, 40)))
      ADD_FAILURE() << judge.shrink(found).to_file();
  EXPECT_GE(judge.compared(), 160U);
}

TEST(Oracle, AgreesUnderC11) {
  Judge judge(all_contenders(Model::c11));
  for (const Disagreement& found : judge.examine(programs(1, 120, everything, 0, Model::c11)))
    ADD_FAILURE() << judge.shrink(found).to_file();
  EXPECT_GE(judge.compared() - judge.undefined(), 80U);
  EXPECT_GE(judge.statistics().at("graph").counted, 30U);
}

TEST(Oracle, AgreesOnTwins) {
  for (const Model model : {Model::sc, Model::c11}) {
    const Contender graph = graph_contender(model);
    Judge judge({graph});
    for (const Disagreement& found : judge.examine(programs(1, 40, everything, twins, model)))
      ADD_FAILURE() << judge.shrink(found).to_file();
  }
}

TEST(Oracle, AgreesWhereAtomicSectionsCommute) {
  std::vector<Program> all;
  for (std::uint64_t seed = 1; seed <= 60; seed++) all.push_back(generate(seed, all_features, sections));
  Judge judge;
  for (const Disagreement& found : judge.examine(all)) ADD_FAILURE() << judge.shrink(found).to_file();
  EXPECT_GT(judge.statistics().at("dpor --ignore data-race").programs, 20U);
}

/// Returns how many of the programs are free of races, without which a missing order could not show.
std::size_t examine_variation(Feature variation, std::uint64_t count) {
  std::vector<Program> all;
  for (std::uint64_t seed = 1; seed <= count; seed++) all.push_back(generate(seed, all_features, variation));
  Judge judge;
  for (const Disagreement& found : judge.examine(all)) ADD_FAILURE() << judge.shrink(found).to_file();
  EXPECT_GE(judge.compared(), count * 3 / 4);
  return std::ranges::count_if(all, [](const Program& program) {
    constexpr std::size_t few_states = 2'000;
    const std::optional<Behaviour> truth = enumerate(program, {.states = few_states});
    return truth && !truth->findings.contains("data-race") && !truth->races_with_initialisation;
  });
}

TEST(Oracle, AgreesUnderEveryMemoryOrder) { EXPECT_GE(examine_variation(memory_orders, 80), 10U); }

TEST(Oracle, AgreesOnMutexesThatAreInitialisedLate) {
  EXPECT_GE(examine_variation(late_initialisation, 30), 5U);
}

TEST(Oracle, MakesNothingUpAroundABinaryLibrary) { EXPECT_GE(examine_variation(library_calls, 30), 5U); }

TEST(Oracle, AgreesOnProgramsThatOnceFailed) {
  std::vector<Program> saved;
  for (const auto& file : std::filesystem::directory_iterator(ORACLE_REGRESSIONS))
    saved.push_back(read_program(file).value());
  for (const Model model : {Model::sc, Model::c11}) {
    std::vector<Contender> contenders = all_contenders(model);
    for (Contender& contender : contenders) contender.rarity = 1;
    Judge judge(contenders);
    for (const Disagreement& found : judge.examine(saved, saved.size())) ADD_FAILURE() << found.to_file();
    EXPECT_EQ(judge.compared(), saved.size());
  }
}

}  // namespace
}  // namespace oracle
