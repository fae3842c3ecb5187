#include "driver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <ranges>

#include "c_source.hpp"
#include "consistency/check.hpp"
#include "runner/core_lease.hpp"
#include "search/figures.hpp"

namespace oracle {
namespace {

using namespace heddle;
using namespace heddle::runner;
using namespace heddle::search;
using namespace heddle::solver;

void record(const Trace& trace, Observation& seen) {
  for (const auto line : std::views::split(trace.output, '\n'))
    if (!line.empty()) seen.behaviour.lines.emplace(line.begin(), line.end());
  for (const Failure& failure : trace.failures) seen.behaviour.findings.emplace(name_of(failure.kind));
  if (!trace.gaps.empty() && seen.summary.gaps.empty())
    seen.summary.gaps.push_back(trace[trace.gaps.front()]);
}

std::uint64_t executions_of(const Strategy& strategy) {
  return strategy.summary().figures[exhaustive_executions];
}

/// Shows the trace to the strategy, and notes its class if it is an execution. A search by reads-from
/// discards some runs that reach their end, so only its own count can say which are executions.
void teach(Strategy& strategy, const Trace& trace, Equivalence equivalence, Observation& seen) {
  if (equivalence == Equivalence::conflict_order) {
    if (trace.is_execution()) seen.classes.insert(class_of(trace.events, equivalence));
    if (trace.outgrows_watch_set()) seen.classes.clear();
    strategy.learn(trace);
    return;
  }
  const std::uint64_t before = executions_of(strategy);
  const bool has_started_over = before == 0;
  if (has_started_over) seen.classes.clear();
  strategy.learn(trace);
  if (executions_of(strategy) > before) seen.classes.insert(class_of(trace.events, equivalence));
}

void run_command(const std::string& command) {
  if (std::system(command.c_str()) != 0) throw std::runtime_error("this failed: " + command);
}

/// Returns the argument that links it.
std::string build_library(const std::filesystem::path& folder) {
  std::ofstream(folder / "library.c") << library_source();
  run_command(
      fmt::format("'{0}' -shared -fPIC '{1}/library.c' -o '{1}/libcells.so'", PLAIN_CC, folder.string()));
  return fmt::format("'{}/libcells.so'", folder.string());
}

}  // namespace

Batch::Batch(std::span<const Program> programs) {
  std::string name = std::filesystem::temp_directory_path() / "heddle-oracle-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make a folder like " + name);
  folder_ = name;
  std::ofstream(folder_ / "batch.c") << to_c(programs);
  const std::string library = std::ranges::any_of(programs, calls_library) ? build_library(folder_) : "";
  run_command(
      fmt::format("'{0}' -O0 -w -pthread '{1}/batch.c' {2} -o '{1}/batch' -lm", HEDDLE_CC, name, library));
}

Batch::~Batch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::unique_ptr<Runner> Batch::start(std::size_t program) const {
  return start_runner({.executable = folder_ / "batch", .arguments = {std::to_string(program)}});
}

std::string describe(const Gap& gap) {
  return fmt::format("{}({}, {}, {})", gap_names[index(gap.kind)], gap.subject, gap.detail, gap.number);
}

Observation observe(Runner& runner, Solver& solver, const Contender& contender, std::uint64_t max_runs) {
  SearchOptions options = contender.options;
  options.semantics.keep_going = true;
  SearchContext context{.program = runner.program(), .solver = solver, .options = options};
  context.covered.resize(context.program.sites.size());
  const std::unique_ptr<Strategy> strategy = contender.make(context);

  Observation seen;
  CoreLease lease;
  Test explained;
  for (; seen.runs < max_runs; seen.runs++) {
    const Test* test = strategy->propose();
    if (test == nullptr) break;
    explained = *test;
    explained.recording.explain = true;
    const Trace& trace = runner.run(explained);
    lease.renew(std::chrono::steady_clock::now());
    if (!contender.samples || consistency::is_consistent(trace.events)) record(trace, seen);
    for (const SiteId block : trace.covered) context.covered[index(block)] = true;
    context.watched.add(trace);
    teach(*strategy, trace, contender.equivalence, seen);
  }
  seen.ended = seen.runs < max_runs;
  const std::vector<Gap> gaps_of_runs = std::move(seen.summary.gaps);
  seen.summary = strategy->summary();
  seen.summary.gaps.insert(seen.summary.gaps.end(), gaps_of_runs.begin(), gaps_of_runs.end());
  seen.watched = context.watched;
  return seen;
}

}  // namespace oracle
