#include "runner/runner.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "../compiled.hpp"
#include "runner/validation.hpp"

namespace heddle {
namespace {

using namespace runner;

const Launch& mixed() {
  static const Launch launch = {.executable = compiled("mixed"),
                                .threads = {{}, {ThreadId::main, 0}, {ThreadId::main, 1}}};
  return launch;
}

/// All of a trace that the back end must not affect.
std::string describe(const Trace& trace) {
  std::ostringstream text;
  text << int{index(trace.outcome)} << ' ' << trace.exit_status << '\n';
  for (const Event& event : trace.events) {
    text << index(event.thread) << ' ' << int{index(event.kind)} << ' ' << index(event.site) << ' '
         << event.footprint.address << ' ' << event.before << ' ' << event.after << ' ' << index(event.source)
         << ' ' << index(event.expression) << '\n';
  }
  for (const Node& node : trace.nodes)
    text << int{index(node.op)} << ' ' << std::uint64_t(node.value) << '\n';
  for (const Failure& failure : trace.failures) text << name_of(failure.kind) << index(failure.site) << '\n';
  return text.str();
}

heddle::Test with_inputs(Bits first, Bits second) {
  heddle::Test test;
  test.inputs = {{{0, ThreadId{1}, 32}, first}, {{0, ThreadId{2}, 32}, second}};
  return test;
}

TEST(BackEnds, GiveEqualTraces) {
  const auto fibers = start_runner(mixed());
  const auto plain = start_runner(mixed(), {.back_end = BackEnd::plain});
  const std::span<const Range> racing = fibers->run({}).racing;
  const std::vector watched(racing.begin(), racing.end());
  ASSERT_EQ(watched.size(), 1);

  std::set<std::string> distinct;
  for (unsigned seed = 0; seed < 20; seed++) {
    heddle::Test test = with_inputs(seed * 5, 100 - seed);
    test.policy = Pos{{.seed = seed}};
    test.watched.memory = watched;
    const std::string on_fibers = describe(fibers->run(test));
    EXPECT_EQ(on_fibers, describe(plain->run(test))) << "seed " << seed;
    distinct.insert(on_fibers);
  }
  EXPECT_EQ(distinct.size(), 20);
}

TEST(Checkpoints, ChangeNoTrace) {
  const auto resuming = start_runner(mixed());
  const auto rerunning = start_runner(mixed());
  std::vector<Move> prefix;
  for (const Event& event : rerunning->run({}).events)
    if (event.is_step()) prefix.push_back(move_of(event));

  unsigned resumed = 0;
  for (const auto& [first, second] : {std::pair{1, 2}, {3, 60}, {4, 70}, {90, 5}, {99, 98}, {7, 8}}) {
    heddle::Test test = with_inputs(first, second);
    test.prefix = prefix;
    const std::string expected = describe(rerunning->run(test));
    test.limits.checkpoint_megabytes = 256;
    test.limits.checkpoint_after_microseconds = 0;
    const Trace& trace = resuming->run(test);
    EXPECT_EQ(describe(trace), expected) << first << ", " << second;
    resumed += trace.resumed ? 1 : 0;
  }
  // Not the first; nor the last, since taking the other side of a branch uses its checkpoint up.
  EXPECT_EQ(resumed, 4);
}

TEST(Checkpoints, KeepToTheirBudget) {
  const auto runner = start_runner(mixed());
  heddle::Test test = with_inputs(1, 2);
  for (const Event& event : runner->run(test).events)
    if (event.is_step()) test.prefix.push_back(move_of(event));
  test.limits.checkpoint_megabytes = 1;
  test.limits.checkpoint_after_microseconds = 0;
  runner->run(test);
  EXPECT_FALSE(runner->run(test).resumed);
}

TEST(Prefix, ThatDoesNotFitIsReportedWithItsMove) {
  const auto runner = start_runner(mixed());
  heddle::Test test;
  test.prefix = {{ThreadId::main}, {ThreadId{2}}};
  const Trace& strict = runner->run(test);
  EXPECT_EQ(strict.outcome, Outcome::diverged);
  EXPECT_EQ(strict.moves_followed, 1);
  test.lenient = true;
  EXPECT_EQ(runner->run(test).outcome, Outcome::exited);
}

TEST(Validation, RefusesIndicesOutOfRange) {
  const auto runner = start_runner(mixed());
  Trace trace = runner->run({});
  ASSERT_TRUE(is_well_formed(trace, runner->program()));
  std::vector events(trace.events.begin(), trace.events.end());
  trace.events = events;
  events.back().expression = static_cast<NodeId>(trace.nodes.size());
  EXPECT_FALSE(is_well_formed(trace, runner->program()));
}

TEST(Streams, StayInputsThroughStdio) {
  using Kind = InputStream::Kind;
  const auto runner = start_runner(
      {.executable = compiled("streams"),
       .streams = {{Kind::standard_input, 4, ""}, {Kind::file, 2, "data.bin"}, {Kind::argument, 1, ""}}});
  heddle::Test test;
  for (const char byte : std::string_view("-a-b-cd"))
    test.inputs.push_back({{static_cast<std::uint32_t>(test.inputs.size()), ThreadId::main, 8}, Bits(byte)});
  const Trace& trace = runner->run(test);
  EXPECT_EQ(trace.exit_status, 15);
  EXPECT_TRUE(trace.gaps.empty());
  constexpr AssumptionKind about_files[] = {AssumptionKind::fault_limit, AssumptionKind::no_terminal,
                                            AssumptionKind::file_calls_succeed};
  for (const auto& assumption : trace.assumptions)
    EXPECT_EQ(std::ranges::count(about_files, assumption.kind), 1);
  // Three are the tests of `fgets` for the end of the line.
  EXPECT_EQ(std::ranges::count(trace.events, EventKind::branch, &Event::kind), 7);
}

}  // namespace
}  // namespace heddle
