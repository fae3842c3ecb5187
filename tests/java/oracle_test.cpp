// The oracle's programs, printed as Java, must give the oracle's outcomes.
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>

#include "driver.hpp"
#include "java_source.hpp"
#include "runner/build.hpp"
#include "search/table.hpp"
#include "solver/solver.hpp"

namespace oracle {
namespace {

constexpr std::size_t max_states = 20'000;
constexpr std::uint64_t max_runs = 5'000;
/// One program in so many is searched by `flip`, and the others by `dpor`.
constexpr std::size_t flip_period = 4;

/// Each program costs the start of a JVM, so a longer comparison has to be asked for.
std::uint64_t setting(const char* variable, std::uint64_t otherwise) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::stoull(text) : otherwise;
}

/// Whether an attempt that fails orders anything is a matter of definition.
bool has_attempts(const Program& program) {
  return any_statement(program, [](const Statement& each) { return each.patience != Patience::blocking; });
}

void expect_agreement(const Program& program, const Behaviour& truth, Observation seen) {
  EXPECT_TRUE(seen.summary.exhaustive);
  for (const heddle::Gap& gap : seen.summary.gaps) ADD_FAILURE() << describe(gap);
  EXPECT_EQ(seen.behaviour.lines, truth.lines);
  if (has_attempts(program) && !truth.findings.contains("data-race"))
    seen.behaviour.findings.erase("data-race");
  EXPECT_EQ(seen.behaviour.findings, truth.findings);
}

TEST(JavaOracle, CompleteStrategiesMeetExactlyTheEnumeratorsOutcomes) {
  std::vector<Program> programs;
  std::vector<Behaviour> truths;
  for (std::uint64_t seed = setting("HEDDLE_ORACLE_SEED", 1);
       programs.size() < setting("HEDDLE_ORACLE_PROGRAMS", 4); seed++) {
    const Program program = generate(seed, java_features);
    const auto truth = can_be_java(program) ? enumerate(program, {.states = max_states}) : std::nullopt;
    if (!truth) continue;
    programs.push_back(program);
    truths.push_back(*truth);
  }
  std::string folder = testing::TempDir() + "heddle-java-XXXXXX";
  ASSERT_NE(mkdtemp(folder.data()), nullptr);
  std::ofstream(folder + "/Batch.java") << to_java(programs);
  heddle::runner::build({.directory = folder, .files = {"Batch.java"}}, folder + "/batch");

  heddle::solver::Solver solver;
  std::size_t compared = 0;
  for (std::size_t number = 0; number < programs.size(); number++) {
    const auto runner = heddle::runner::start_runner(
        {.executable = folder + "/batch", .arguments = {std::to_string(number)}});
    const char* strategy = (number + 1) % flip_period == 0 ? "flip" : "dpor";
    SCOPED_TRACE(testing::Message() << strategy << " on program " << number << " of " << folder
                                    << "/Batch.java");
    Observation seen = observe(*runner, solver, heddle::search::strategy_named(strategy).make, {}, max_runs);
    if (!seen.ended) continue;
    compared++;
    expect_agreement(programs[number], truths[number], std::move(seen));
  }
  std::printf("%zu of %zu programs were small enough to compare\n", compared, programs.size());
  EXPECT_GT(2 * compared, programs.size());
  if (!HasFailure()) std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace oracle
