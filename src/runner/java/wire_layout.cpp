// The offsets, sizes and codes that the JVM runner looks up by name, in java/src/heddle/wire/Layout.java.
#include <cstddef>
#include <utility>

#include "runner/java/jvm.hpp"
#include "trace/channel.hpp"
#include "trace/program_map.hpp"

// HEDDLE_EACH(M, a, x, y) is M(a, x), M(a, y), for up to 64 items.
#define HEDDLE_EACH(macro, first, ...) HEDDLE_RESCAN(HEDDLE_RESCAN(HEDDLE_NEXT(macro, first, __VA_ARGS__)))
#define HEDDLE_NEXT(macro, first, item, ...) \
  macro(first, item) __VA_OPT__(, HEDDLE_AGAIN HEDDLE_PARENTHESES(macro, first, __VA_ARGS__))
#define HEDDLE_AGAIN() HEDDLE_NEXT
#define HEDDLE_PARENTHESES ()
#define HEDDLE_RESCAN(...) HEDDLE_RESCAN_4(HEDDLE_RESCAN_4(HEDDLE_RESCAN_4(HEDDLE_RESCAN_4(__VA_ARGS__))))
#define HEDDLE_RESCAN_4(...) HEDDLE_SAME(HEDDLE_SAME(HEDDLE_SAME(HEDDLE_SAME(__VA_ARGS__))))
#define HEDDLE_SAME(...) __VA_ARGS__

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define HEDDLE_FIELD(record, field)                                  \
  {#record "." #field, offsetof(record, field)}, {                   \
    #record "." #field ":size", sizeof(std::declval<record>().field) \
  }
#define HEDDLE_CODE(type, name) {#type "." #name, index(type::name)}
#define HEDDLE_LIST(record, list)                                                                        \
  {#list, offsetof(record, list)}, {#list ".capacity", decltype(std::declval<record>().list)::capacity}, \
      {#list ".items", offsetof(decltype(std::declval<record>().list), items)}, {                        \
    #list ".stride", sizeof(std::declval<record>().list.items[0])                                        \
  }
#define HEDDLE_RECORD(record, ...) HEDDLE_EACH(HEDDLE_FIELD, record, __VA_ARGS__)
#define HEDDLE_ENUM(type, ...) HEDDLE_EACH(HEDDLE_CODE, type, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

namespace heddle::runner {
namespace {

using wire::Channel;
using wire::PolicyBlock;
using wire::SuppressedSite;
using wire::TestBlock;
using wire::Turn;

struct Entry {
  const char* name;
  std::uint64_t number;
};

constexpr Entry entries[] = {
    {"max_events", wire::max_events},
    {"max_threads", max_threads},
    HEDDLE_EACH(HEDDLE_LIST, Channel, threads, greeting.maps, test.inputs, test.watched, test.prefix,
                test.targets, test.policy.asleep, test.policy.holds, test.policy.segments,
                test.policy.stretches, test.policy.marks, test.policy.departures, trace.events, trace.nodes,
                trace.inputs, trace.pending, trace.failures, trace.gaps, trace.assumptions, trace.racing,
                trace.touches, trace.covered, trace.frames, trace.text, trace.output, trace.objects,
                trace.held_locks, trace.calls, suppressions.sites, suppressions.text),
    HEDDLE_RECORD(Channel, turn, setup.max_input_objects, setup.start_time, test, test.policy, trace.summary),
    HEDDLE_RECORD(ThreadName, creator, ordinal),
    HEDDLE_RECORD(TestBlock, lenient, semantics.kinds, semantics.spurious, semantics.spinning,
                  semantics.keep_going, semantics.fresh_reads, semantics.memory_model, semantics.reads_from,
                  semantics.sleeps, semantics.faults, semantics.fault_kinds, limits.max_steps,
                  limits.max_unrecorded_steps, recording.touches, recording.full_coverage, recording.explain),
    HEDDLE_RECORD(PolicyBlock, kind, solo.thread, solo.stop_at_interference, seed, expected_steps,
                  priority_changes, patience, detours),
    HEDDLE_RECORD(Segment, block, aim, thread, same_thread, rounds, first_stretch, stretch_count),
    HEDDLE_RECORD(Stretch, first, rank),
    HEDDLE_RECORD(Departure, choice_point, successor),
    HEDDLE_RECORD(InputValue, variable.thread, variable.ordinal, variable.width, variable.kind, value),
    HEDDLE_RECORD(Range, address, size),
    HEDDLE_RECORD(Move, thread, choice, site, missed),
    HEDDLE_RECORD(TargetBlock, target, block, line),
    HEDDLE_RECORD(RunSummary, outcome, exit_status, moves_followed, test, dropped_output_lines,
                  hold_up.nanoseconds, hold_up.site, hold_up.thread, choice_points, successors_at_departure,
                  unrecorded_steps),
    HEDDLE_RECORD(Event, kind, intent, access, order, success_order, failure_order, flags, thread, other,
                  choice, alternatives, ordinal, site, source, object, expression, stored, symbol, missed,
                  footprint.address, footprint.size, before, after, expected),
    HEDDLE_RECORD(Node, op, width, symbolic, operands, value),
    HEDDLE_RECORD(Input, variable.thread, variable.ordinal, variable.width, variable.kind, node, site, value,
                  name, style),
    HEDDLE_RECORD(PendingThread, next, state, blocker, stack),
    HEDDLE_RECORD(Failure, kind, thread, other_thread, site, other_site, object, stack, message, position,
                  line, other_stack, other_position, memory),
    HEDDLE_RECORD(MemoryObject, range, address, site, is_on_heap, thread, allocation, type, member, style),
    HEDDLE_RECORD(HeldLock, address, thread, stack),
    HEDDLE_RECORD(ScenarioCall, thread, begin.position, begin.number, end.position, end.number, text, result,
                  count_input, first_input, end_input),
    HEDDLE_RECORD(SuppressedSite, anywhere, innermost),
    HEDDLE_RECORD(GapRecord, kind, site, subject, detail, number),
    HEDDLE_RECORD(AssumptionRecord, kind, site, subject, detail, number),
    HEDDLE_RECORD(Stack, first, size),
    HEDDLE_RECORD(Touch, range, site, thread, writes),
    HEDDLE_ENUM(Turn, runner),
    HEDDLE_ENUM(Spinning, stops),
    HEDDLE_ENUM(MemoryModel, c11),
    HEDDLE_ENUM(Sleeps, order),
    HEDDLE_ENUM(PolicyBlock::Kind, keep_running, solo, pct, pos, guided),
    HEDDLE_ENUM(Variable::Kind, input, shared_read),
    HEDDLE_ENUM(EventKind, start, create, join, read, write, update, lock, unlock, take, give, wait, notify,
                resume, choose, call, fence, expire, branch, assume, concretise, visit),
    HEDDLE_ENUM(Event, attempt, failed, preempts, check, assumption, expects_symbol, on_cell, idle, decides),
    HEDDLE_ENUM(Access, none, read, write, everything),
    HEDDLE_ENUM(MemoryOrder, plain, relaxed, acquire, release, seq_cst),
    HEDDLE_ENUM(Outcome, exited, failed, discarded, redundant, asleep, diverged, cut),
    HEDDLE_ENUM(FindingKind, assertion, deadlock, hang, uncaught_exception, target, test_failure, data_race,
                exit_status, step_limit, not_linearizable),
    HEDDLE_ENUM(Op, constant, variable, add, sub, mul, sdiv, srem, bit_and, bit_or, bit_xor, shl, lshr, ashr,
                eq, ne, ult, slt, sle, zext, sext, extract, ite, fadd, fsub, fmul, fdiv, fsqrt, feq, flt,
                funordered, fconvert, from_signed, to_signed),
    HEDDLE_ENUM(Input::Style, signed_integer, unsigned_integer, boolean, floating, pointer),
    HEDDLE_ENUM(PendingThread::State, enabled, blocked, spinning, stopped),
    HEDDLE_ENUM(SiteKind, block, branch, call, load, store, atomic, arithmetic, object),
    HEDDLE_ENUM(Fact::Kind, read, write, side, lock, unlock, dispatch, offer, start),
    HEDDLE_ENUM(TestProgress, not_started, started, passed, skipped),
    HEDDLE_ENUM(Aim, arrive),
#define HEDDLE_GAP(name) HEDDLE_CODE(GapKind, name),
#include "trace/gaps.def"
#undef HEDDLE_GAP
#define HEDDLE_ASSUMPTION(name) HEDDLE_CODE(AssumptionKind, name),
#include "trace/assumptions.def"
#undef HEDDLE_ASSUMPTION
};

}  // namespace

std::string wire_layout() {
  std::string layout;
  for (const Entry& entry : entries) {
    if (!layout.empty()) layout += ',';
    layout += std::string(entry.name) + "=" + std::to_string(entry.number);
  }
  return layout;
}

}  // namespace heddle::runner
