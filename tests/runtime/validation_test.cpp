#include "runner/validation.hpp"

#include <gtest/gtest.h>

#include "runner/lost_run.hpp"

namespace heddle {
namespace {

using namespace runner;

constexpr ThreadName main_thread[1] = {};
constexpr std::uint8_t no_such_value = 255;

/// Whether a trace with this one record is well formed, in a program that has no sites.
template <class Record>
bool accepts(std::span<const Record> Trace::* list, const Record& record) {
  LostRun lost;
  Trace trace = lost.trace(Reply::timed_out, GapKind::run_cut, "", main_thread);
  trace.*list = {&record, 1};
  return is_well_formed(trace, ProgramMap());
}

TEST(Validation, ChecksGapsAndAssumptions) {
  EXPECT_TRUE(accepts(&Trace::gaps, {.kind = static_cast<GapKind>(gap_names.size() - 1)}));
  EXPECT_FALSE(accepts(&Trace::gaps, {.kind = static_cast<GapKind>(gap_names.size())}));
  EXPECT_FALSE(accepts(&Trace::gaps, {.site = SiteId{1}}));
  EXPECT_FALSE(accepts(&Trace::gaps, {.subject = TextId{1}}));
  EXPECT_FALSE(accepts(&Trace::gaps, {.detail = TextId{1}}));
  EXPECT_TRUE(accepts(&Trace::assumptions, {}));
  EXPECT_FALSE(accepts(&Trace::assumptions, {.kind = static_cast<AssumptionKind>(assumption_names.size())}));
  EXPECT_FALSE(accepts(&Trace::assumptions, {.subject = TextId{1}}));
}

TEST(Validation, ChecksSectionOverruns) {
  EXPECT_TRUE(
      accepts(&Trace::section_overruns, {.access = Access::everything, .range = SectionAccess::whatever}));
  EXPECT_FALSE(accepts(&Trace::section_overruns, {.section = SiteId{1}}));
  EXPECT_FALSE(accepts(&Trace::section_overruns, {.access = Access{no_such_value}}));
  EXPECT_FALSE(accepts(&Trace::section_overruns, {.range = {UINT64_MAX, 2}}));
}

TEST(Validation, ChecksTheEnumsOfInputs) {
  EXPECT_TRUE(accepts(&Trace::inputs, {}));
  EXPECT_FALSE(accepts(&Trace::inputs, {.variable = {.kind = Variable::Kind{no_such_value}}}));
  EXPECT_FALSE(accepts(&Trace::inputs, {.variable = {.width = max_width + 1}}));
  EXPECT_FALSE(accepts(&Trace::inputs, {.style = Input::Style{no_such_value}}));
  EXPECT_FALSE(accepts(&Trace::inputs, {.target = {.role = InputHolder::Role{no_such_value}}}));
}

TEST(LostRun, HoldsOneGapWithWhatTheProcessPrinted) {
  LostRun lost;
  const Trace died = lost.trace(Reply::died, GapKind::jvm_failed, "out of memory", main_thread);
  ASSERT_TRUE(is_well_formed(died, ProgramMap()));
  EXPECT_EQ(died.outcome, Outcome::cut);
  EXPECT_TRUE((died[died.gaps.front()] == Gap{.kind = GapKind::jvm_failed, .subject = "out of memory"}));

  const Trace late = lost.trace(Reply::timed_out, GapKind::jvm_failed, "a warning", main_thread);
  EXPECT_TRUE(late[late.gaps.front()] == Gap{.kind = GapKind::run_timed_out});
}

}  // namespace
}  // namespace heddle
