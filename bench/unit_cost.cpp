// unit-cost PROGRAM: the size of a work unit from the middle of a search, and the CPU time that it takes to
// move one to a worker and back.
#include <cstdio>
#include <ctime>

#include "workers/explorer.hpp"
#include "workers/records.hpp"

namespace heddle::workers {
namespace {

constexpr int samples = 100;
constexpr std::uint64_t runs_between_samples = 200;

/// Adds the CPU time of `action` to `microseconds`, as one of the samples.
auto timed(double& microseconds, auto action) {
  const std::clock_t start = std::clock();
  auto result = action();
  microseconds += 1e6 * (std::clock() - start) / CLOCKS_PER_SEC / samples;
  return result;
}

void measure(const char* program, const char* strategy) {
  SearchConfiguration configuration{.launch = {.executable = program}, .strategy = strategy};
  // With symmetry, some workloads end before they have a second unit.
  configuration.options.symmetry = false;
  findings::ProgramUnderTest tested(configuration.launch);
  Explorer explorer(tested, configuration);
  Job job{.unit = WorkUnit{}, .seconds = 1e3, .seconds_left = 1e3};
  double at_worker = 0;
  double at_home = 0;
  std::size_t bytes = 0;
  for (int sample = 0; sample < samples; sample++) {
    job.max_runs = runs_between_samples;
    job.unit = explorer.explore(job).remaining.value().at(0);
    job.covered = tested.covered();
    // A job without runs is all overhead.
    job.max_runs = 0;
    const std::string request = timed(at_home, [&] { return encode(job); });
    const std::string answer =
        timed(at_worker, [&] { return encode(explorer.explore(decode<Job>(request))); });
    bytes += timed(at_home, [&] { return decode<JobResult>(answer); }).remaining->at(0).work->size();
  }
  std::printf("  %s: %zu bytes; %.0f us at the worker, %.0f us in heddle check\n", strategy, bytes / samples,
              at_worker, at_home);
}

}  // namespace
}  // namespace heddle::workers

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw std::invalid_argument("usage: unit-cost PROGRAM");
    for (const char* strategy : {"dpor", "auto"}) heddle::workers::measure(argv[1], strategy);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "unit-cost: %s\n", error.what());
    return 1;
  }
}
