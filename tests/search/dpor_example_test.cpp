// The worked examples in src/search/dpor/dpor.cpp.
#include <gtest/gtest.h>

#include "toy_search.hpp"

namespace heddle::search {
namespace {

constexpr toy::Step read_x{Access::read, 0};
constexpr toy::Step write_x{Access::write, 0};
constexpr toy::Step write_y{Access::write, 1};

std::vector<std::string> schedules_of(const toy::Program& program) {
  toy::Search search(program, strategy_named("dpor").make);
  std::vector<std::string> schedules;
  while (const std::optional<Trace> trace = search.run()) {
    std::string& schedule = schedules.emplace_back();
    for (const Event& step : trace->events) schedule += "pqrs"[index(step.thread)];
  }
  return schedules;
}

TEST(DporExample, TwoReadersAndAWriter) {
  EXPECT_EQ(schedules_of(toy::Program({{write_x}, {read_x}, {read_x}})),
            (std::vector<std::string>{"pqr", "rpq", "qpr", "qrp"}));
}

TEST(DporExample, TwoIndependentRaces) {
  EXPECT_EQ(schedules_of(toy::Program({{write_x}, {write_y}, {write_y}, {write_x}})),
            (std::vector<std::string>{"pqrs", "prqs", "spqr", "sprq"}));
}

}  // namespace
}  // namespace heddle::search
