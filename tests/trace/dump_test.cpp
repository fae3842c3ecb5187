#include "trace/dump.hpp"

#include <gtest/gtest.h>

namespace heddle {
namespace {

constexpr SiteId line_7{1};
constexpr SiteId counter{2};

ProgramMap program() {
  ProgramMap map;
  map.lines = {{.file = "/src/a.c", .line = 7, .in_user_code = true}};
  map.sites.push_back({.kind = SiteKind::atomic, .lines = {0}});
  map.sites.push_back({.kind = SiteKind::object, .name = "counter"});
  return map;
}

TEST(Dump, ShowsEachPartOfATrace) {
  constexpr char text[] = "\0key\0bad\n\0libz";
  const Node nodes[] = {{},
                        {.op = Op::variable, .width = 8},
                        {.op = Op::constant, .width = 8, .value = 5},
                        {.op = Op::ult, .width = 1, .operands = {NodeId{1}, NodeId{2}}}};
  const Input inputs[] = {{.variable = {.width = 8}, .site = line_7, .value = 3, .name = TextId{1}}};
  const Event events[] = {{.kind = EventKind::create, .other = ThreadId{1}, .site = line_7},
                          {.kind = EventKind::start, .thread = ThreadId{1}, .source = EventId{0}},
                          {.kind = EventKind::read,
                           .intent = EventKind::update,
                           .access = Access::read,
                           .order = MemoryOrder::seq_cst,
                           .flags = Event::attempt | Event::failed,
                           .object = counter,
                           .footprint = {0x1000, 4},
                           .before = 2,
                           .after = 2,
                           .expected = 9},
                          {.kind = EventKind::branch, .expression = NodeId{3}, .before = 1}};
  const PendingThread pending[] = {{.next = {.kind = EventKind::join, .other = ThreadId{1}},
                                    .state = PendingThread::State::blocked,
                                    .blocker = ThreadId{1}},
                                   {.next = {.thread = ThreadId{1}}, .state = PendingThread::State::stopped}};
  const Failure failures[] = {{.kind = FindingKind::assertion,
                               .thread = ThreadId{1},
                               .site = line_7,
                               .message = TextId{5},
                               .position = 4}};
  const GapRecord gaps[] = {{.kind = GapKind::step_limit, .site = counter, .number = 100}};
  const AssumptionRecord assumptions[] = {{.kind = AssumptionKind::library_is_sound, .subject = TextId{10}}};
  const Range racing[] = {{0x2000, 8}};
  const SectionAccess overruns[] = {{line_7, Access::write, {0x3000, 1}}};
  Trace trace;
  trace.outcome = Outcome::failed;
  trace.events = events;
  trace.nodes = nodes;
  trace.inputs = inputs;
  trace.pending = pending;
  trace.failures = failures;
  trace.gaps = gaps;
  trace.assumptions = assumptions;
  trace.racing = racing;
  trace.section_overruns = overruns;
  trace.text = text;

  EXPECT_EQ(dump(trace, program()), R"(outcome: failed status=0 moves_followed=0
inputs:
  #0 in0.0 width=8 value=3 name="key" at=a.c:7
events:
  #0 T0 create other=T1 at=a.c:7
  #1 T1 start source=#0
  #2 T0 read access=read footprint=0x1000+4 object=counter order=seq_cst attempt failed intent=update before=2 after=2 expected=9
  #3 T0 branch before=1 expression=(ult in0.0 5)
pending threads:
  #0 blocked T0 join other=T1 blocker=T1
  #1 stopped T1
failures:
  #0 T1 assertion position=4 message="bad\x{a}" at=a.c:7
gaps:
  #0 step_limit number=100 at=site2
assumptions:
  #0 library_is_sound subject="libz"
racing memory:
  #0 0x2000+8
section overruns:
  #0 write 0x3000+1 at=a.c:7
)");
}

TEST(Dump, DefinesASharedOperandOnce) {
  constexpr std::uint32_t doublings = 100;
  std::vector<Node> nodes = {{}, {.op = Op::constant, .width = 8, .value = 1}};
  for (std::uint32_t last = 1; last <= doublings; last++)
    nodes.push_back({.op = Op::add, .width = 8, .operands = {NodeId{last}, NodeId{last}}});
  const Event events[] = {{.kind = EventKind::concretise, .expression = NodeId{doublings + 1}}};
  Trace trace;
  trace.nodes = nodes;
  trace.events = events;

  const std::string text = dump(trace, program());
  EXPECT_LT(text.size(), 40 * doublings);
  EXPECT_TRUE(text.ends_with("\n  %2 = (add 1 1)\n")) << text;
}

}  // namespace
}  // namespace heddle
