#include "workers/explorer.hpp"

#include <gtest/gtest.h>

#include "../compiled.hpp"

namespace heddle::workers {
namespace {

TEST(Explorer, DividesAutoWithoutItsLargeQueues) {
  const SearchConfiguration configuration{.launch = {.executable = compiled("many_paths")},
                                          .strategy = "auto"};
  findings::ProgramUnderTest tested(configuration.launch);
  Explorer explorer(tested, configuration);

  Job job{.unit = WorkUnit{}, .seconds = 1e3, .seconds_left = 1e3, .max_runs = 60'000};
  job.unit = explorer.explore(job).remaining.value().at(0);
  const std::size_t whole = job.unit->work.value().size();

  job.max_runs = 0;
  job.parts = 2;
  const std::vector<WorkUnit> halves = explorer.explore(job).remaining.value();
  ASSERT_EQ(halves.size(), 2);
  for (const WorkUnit& half : halves) EXPECT_LT(half.work.value().size(), whole / 4);
}

}  // namespace
}  // namespace heddle::workers
