// The paper's two theorems, on the oracle's random programs.
//
// HEDDLE_INTERFERENCE_SEEDS=FIRST,COUNT tries other programs than the usual ones.
#include <gtest/gtest.h>

#include <cstdlib>
#include <set>
#include <sstream>

#include "c_source.hpp"
#include "driver.hpp"
#include "generator.hpp"
#include "least_interferences.hpp"
#include "search/table.hpp"
#include "solver/solver.hpp"

namespace oracle {
namespace {

using namespace heddle;
using namespace heddle::runner;
using namespace heddle::search;
using namespace heddle::solver;

constexpr std::size_t batch_size = 40;
constexpr std::uint64_t max_runs = 20'000;

/// The side that starts on each line of one program's source.
std::map<unsigned, Side> sides_by_line(const std::string& source, std::size_t program) {
  const std::string function = "static void *program" + std::to_string(program) + "_thread";
  std::map<unsigned, Side> sides;
  std::optional<Side> next;
  std::istringstream lines(source);
  unsigned number = 1;
  for (std::string line; std::getline(lines, line); number++) {
    if (line.starts_with("static")) next.reset();
    if (line.starts_with(function)) next = Side{std::stoul(line.substr(function.size())), 0};
    if (next && (line.ends_with("NOTE(1);") || line.ends_with("NOTE(2);"))) {
      sides[number] = *next;
      next->second++;
    }
  }
  return sides;
}

/// Passes everything on, and notes the sides that the runs cover.
class Spy final : public Strategy {
 public:
  Spy(SearchContext& context, const std::map<unsigned, Side>& sides, std::set<Side>& covered)
      : program_(context.program),
        inner_(strategy_named("interference").make(context)),
        sides_(sides),
        covered_(covered) {}

  const heddle::Test* propose() override { return inner_->propose(); }
  [[nodiscard]] Summary summary() const override { return inner_->summary(); }
  void learn(const Trace& trace) override {
    for (const SiteId block : trace.covered) {
      const SourceLine* line = program_.line_of(block);
      if (line != nullptr && line->in_user_code && sides_.contains(line->line))
        covered_.insert(sides_.at(line->line));
    }
    inner_->learn(trace);
  }

 private:
  const ProgramMap& program_;
  std::unique_ptr<Strategy> inner_;
  const std::map<unsigned, Side>& sides_;
  std::set<Side>& covered_;
};

class Theorems : public ::testing::Test {
 protected:
  /// Calls `check(number, runner)` for each program that brute force can finish, with `least_` set.
  template <class Check>
  void for_each_program(std::uint64_t first_seed, std::uint64_t count, Check check) {
    if (const char* seeds = std::getenv("HEDDLE_INTERFERENCE_SEEDS")) {
      char comma = 0;
      std::istringstream(seeds) >> first_seed >> comma >> count;
    }
    for (std::uint64_t first = first_seed; first < first_seed + count; first += batch_size) {
      std::vector<Program> programs;
      // A run that uses freed memory stops short of its scenario, and the search then promises nothing.
      for (std::uint64_t seed = first; seed < std::min(first + batch_size, first_seed + count); seed++) {
        programs.push_back(generate(seed, all_features & ~heap_memory));
      }
      const Batch batch(programs);
      const std::string source = to_c(programs);
      for (std::size_t number = 0; number < programs.size(); number++) {
        const auto least = least_interferences(programs[number]);
        if (!least) continue;
        SCOPED_TRACE("seed " + std::to_string(first + number));
        least_ = *least;
        sides_ = sides_by_line(source, number);
        spurious_ = programs[number].spurious;
        check(*batch.start(number));
        compared_++;
      }
    }
    EXPECT_GE(compared_, count / 2);
  }

  void expect_both_theorems(Runner& runner, unsigned k, InterferenceOptions optimisations = {}) {
    SCOPED_TRACE("k = " + std::to_string(k));
    SearchOptions options{.interferences = k, .interference = optimisations};
    options.semantics.spurious = spurious_;
    std::set<Side> covered;
    const auto make = [&](SearchContext& context) { return std::make_unique<Spy>(context, sides_, covered); };
    const Observation seen = observe(runner, solver_, {.make = make, .options = options}, max_runs);
    ASSERT_TRUE(seen.ended);

    // 7.2: each scenario that was called realizable ran as predicted. The one gap is why it stopped.
    EXPECT_EQ(seen.summary.figures.at("scenarios_missed"), 0U);
    EXPECT_EQ(seen.summary.gaps.size(), 1U) << describe(seen.summary.gaps[0]);
    // 7.3, which the summary must claim, and for no more than the bound.
    ASSERT_FALSE(seen.summary.remarks.empty());
    EXPECT_TRUE(seen.summary.remarks.back().starts_with("every branch that"));
    EXPECT_LE(seen.summary.figures.at("k"), k);
    for (const auto& [side, needed] : least_) {
      if (needed > k) continue;
      EXPECT_TRUE(covered.contains(side))
          << "thread " << side.first << ", side " << side.second << " needs " << needed;
      sides_with_interferences_ += needed == k && k > 0;
    }
  }

  Solver solver_;
  std::map<Side, unsigned> least_;
  std::map<unsigned, Side> sides_;
  unsigned spurious_ = 0;
  unsigned compared_ = 0;
  unsigned sides_with_interferences_ = 0;
};

TEST_F(Theorems, HoldForEachBound) {
  for_each_program(1, 240, [this](Runner& runner) {
    for (unsigned k = 0; k <= 4; k++) expect_both_theorems(runner, k);
  });
  EXPECT_GT(sides_with_interferences_, compared_ / 4);
}

TEST_F(Theorems, HoldWithoutTheOptimisations) {
  for_each_program(1001, 40, [this](Runner& runner) {
    expect_both_theorems(runner, 2, {.core_guidance = false});
    expect_both_theorems(runner, 2, {.deduplication = false, .priority = false});
  });
}

}  // namespace
}  // namespace oracle
