#include "workers/explorer.hpp"

#include <gtest/gtest.h>

#include "../compiled.hpp"

namespace heddle {
namespace {

TEST(Explorer, DividesAutoWithoutItsLargeQueues) {
  const Assignment assignment{.launch = {.executable = compiled("many_paths")}, .strategy = "auto"};
  Subject subject(assignment.launch);
  Explorer explorer(subject, assignment);

  Job job{.unit = Unit{}, .seconds = 1e3, .seconds_left = 1e3, .max_runs = 60'000};
  job.unit = explorer.explore(job).rest.value().at(0);
  const std::size_t whole = job.unit->work.value().size();

  job.max_runs = 0;
  job.parts = 2;
  const std::vector<Unit> halves = explorer.explore(job).rest.value();
  ASSERT_EQ(halves.size(), 2);
  for (const Unit& half : halves) EXPECT_LT(half.work.value().size(), whole / 4);
}

}  // namespace
}  // namespace heddle
