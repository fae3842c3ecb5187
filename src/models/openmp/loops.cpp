// Loops and sections. Clang numbers the iterations of each loop from a lower bound, in steps of 1.
#include <algorithm>

#include "openmp.hpp"

namespace heddle::openmp {
namespace {

using Count = std::uint64_t;

/// libomp's `sched_type`.
enum class Kind : std::int32_t {
  static_chunked = 33,
  static_blocks = 34,
  dynamic = 35,
  guided = 36,
  runtime = 37,
  automatic = 38,
  static_for_simd = 45,
};

/// Added to a `Kind`.
constexpr std::int32_t with_ordered_clause = 32;
constexpr std::int32_t monotonic_modifiers = 3 << 29;
/// In `Construct::flags`.
constexpr std::int32_t is_sections = 0x400;

struct Span {
  Count first;
  Count size;
};

Count divide_up(Count total, Count part) { return total == 0 ? 0 : (total - 1) / part + 1; }

template <class Number>
Count iterations_between(Number lower, Number upper) {
  return upper < lower ? 0 : static_cast<Count>(upper) - static_cast<Count>(lower) + 1;
}

/// As in libomp and libgomp, the first members get what does not divide evenly.
Span block_of(Count number, Count members, Count iterations) {
  if (members > 1)
    __heddle_openmp_assume("gives each thread one even block of a loop that has no chunk size");
  const Count least = iterations / members;
  const Count extra = iterations % members;
  return {number * least + std::min(number, extra), least + (number < extra ? 1 : 0)};
}

/// Clang's code lets a member run only consecutive sections. Each member gets some, if there are enough. The
/// patterns move the cuts, so that any two sections are apart in one of them.
Span sections_of(Member& member, Count sections) {
  const Team& team = *member.task.team;
  const Count members = team.size;
  if (members == 1) return {0, sections};
  const Count spare = sections > members ? sections - members : 0;
  const Count first_owner = owner_of_share(team, next_dealt_shares(member, 1, spare + 1));
  const Count place = (member.number + members - first_owner) % members;
  const Count spare_in_first = (team.pattern.number + spare / 2) % (spare + 1);
  if (place == 0) return {0, 1 + spare_in_first};
  if (place >= sections) return {sections, 0};
  return {spare_in_first + place, place == members - 1 ? 1 + spare - spare_in_first : 1};
}

/// For a loop whose code steps from chunk to chunk by itself.
template <class Number, class Stride>
void divide_statically(const Construct& construct, std::int32_t schedule, std::int32_t& has_last,
                       Number& lower, Number& upper, Stride& stride, Stride chunk_size) {
  Member& member = current_member();
  const Count members = member.task.team->size;
  const Count iterations = iterations_between(lower, upper);
  const auto kind = static_cast<Kind>(schedule & ~monotonic_modifiers);
  Span own = {};
  if (kind == Kind::static_blocks) {
    own = (construct.flags & is_sections) != 0 ? sections_of(member, iterations)
                                               : block_of(member.number, members, iterations);
    has_last = own.size != 0 && own.first + own.size == iterations;
    stride = static_cast<Stride>(iterations);
  } else if (kind == Kind::static_chunked || kind == Kind::static_for_simd) {
    const Count size = std::max<Count>(std::min<Count>(chunk_size, iterations), 1);
    const Count chunks = divide_up(iterations, size);
    own = {std::min<Count>(member.number, chunks) * size, size};
    has_last = (chunks - 1) % members == static_cast<Count>(member.number);
    stride = static_cast<Stride>(std::min(members, chunks) * size);
  } else {
    __heddle_openmp_refuse("this schedule of an OpenMP loop");
  }
  lower = static_cast<Number>(lower + own.first);
  upper = static_cast<Number>(lower + own.size - 1);
}

void set_schedule(Loop& loop, Kind kind, std::int64_t chunk_size, const Settings& settings) {
  switch (kind) {
    case Kind::static_blocks: chunk_size = 0; [[fallthrough]];
    case Kind::static_chunked:
    case Kind::static_for_simd: loop.schedule = Schedule::fixed; break;
    case Kind::dynamic: loop.schedule = Schedule::dynamic; break;
    case Kind::guided: loop.schedule = Schedule::guided; break;
    case Kind::automatic: loop.schedule = Schedule::automatic; break;
    case Kind::runtime:
      loop.schedule = settings.schedule;
      chunk_size = settings.chunk_size;
      break;
    default: __heddle_openmp_refuse("this schedule of an OpenMP loop");
  }
  loop.has_one_block_each = loop.schedule == Schedule::fixed && chunk_size <= 0;
  loop.chunk_size = std::max<std::int64_t>(chunk_size, 1);
}

void begin_loop(std::int32_t schedule, Count first_iteration, Count iterations, std::int64_t chunk_size) {
  Member& member = current_member();
  const Count members = member.task.team->size;
  schedule &= ~monotonic_modifiers;
  const bool is_ordered = schedule > 2 * with_ordered_clause;
  Loop& loop = member.loop;
  loop = {
      .first_iteration = first_iteration, .iterations = iterations, .is_ordered = is_ordered && members > 1};
  const auto kind = static_cast<Kind>(is_ordered ? schedule - with_ordered_clause : schedule);
  set_schedule(loop, kind, chunk_size, member.task.settings);
  loop.chunks =
      loop.has_one_block_each ? std::min(members, iterations) : divide_up(iterations, loop.chunk_size);
  if (members == 1) return;

  // A member has one semaphore for its turns, which two loops at once would mix up.
  if (loop.is_ordered && member.has_ordered_loop_since_barrier) {
    __heddle_openmp_assume("starts an ordered loop only when all threads have left the one before");
    wait_at_barrier(member);
  }
  member.has_ordered_loop_since_barrier |= loop.is_ordered;
  if (loop.schedule == Schedule::fixed) return;
  __heddle_openmp_assume("hands out the chunks of a loop in order");
  if (loop.schedule != Schedule::dynamic)
    __heddle_openmp_assume("runs a guided, automatic or unset schedule as a dynamic one");
  loop.shares = next_shares(member, loop.chunks);
}

bool takes_chunk(Member& member, Count chunk) {
  if (member.loop.schedule != Schedule::fixed) return takes_share(member, member.loop.shares, chunk);
  return chunk % member.task.team->size == static_cast<Count>(member.number);
}

/// Empty if none is left.
Span next_chunk(Member& member) {
  Loop& loop = member.loop;
  while (loop.next_chunk < loop.chunks) {
    const Count chunk = loop.next_chunk;
    loop.next_chunk++;
    if (!takes_chunk(member, chunk)) continue;
    if (loop.has_one_block_each) return block_of(chunk, member.task.team->size, loop.iterations);
    const Count first = chunk * loop.chunk_size;
    return {first, std::min(loop.chunk_size, loop.iterations - first)};
  }
  return {};
}

template <class Number, class Stride>
std::int32_t dispatch(std::int32_t& has_last, Number& lower, Number& upper, Stride& stride) {
  Member& member = current_member();
  Loop& loop = member.loop;
  const Span chunk = next_chunk(member);
  if (chunk.size == 0) return 0;
  loop.iterations_left = chunk.size;
  loop.has_turn = chunk.first == 0;
  has_last = chunk.first + chunk.size == loop.iterations;
  lower = static_cast<Number>(loop.first_iteration + chunk.first);
  upper = static_cast<Number>(lower + chunk.size - 1);
  stride = 1;
  return 1;
}

/// In an ordered loop, the owner of each chunk posts this for the next.
sem_t& turn_of_chunk(Member& member, Count chunk) {
  Team& team = *member.task.team;
  const Loop& loop = member.loop;
  if (loop.schedule == Schedule::fixed) return team.members[chunk % team.size].turn_in_loop;
  const Count share = loop.shares.first + chunk;
  if (loop.shares.are_contended) return team.contended[share].turn_in_loop;
  return team.members[owner_of_share(team, share)].turn_in_loop;
}

void await_turn(Member& member) {
  Loop& loop = member.loop;
  if (!loop.has_turn) take(turn_of_chunk(member, loop.next_chunk - 1));
  loop.has_turn = true;
}

/// The turn moves on as soon as the chunk's last iteration has left its ordered region, or has ended without
/// one.
void pass_turn_after_last_iteration(Member& member) {
  Loop& loop = member.loop;
  if (!loop.is_ordered || loop.iterations_left != 1) return;
  await_turn(member);
  loop.iterations_left = 0;
  if (loop.next_chunk < loop.chunks) sem_post(&turn_of_chunk(member, loop.next_chunk));
}

void end_iteration(Member& member) {
  pass_turn_after_last_iteration(member);
  if (member.loop.iterations_left > 0) member.loop.iterations_left--;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define HEDDLE_LOOPS_OVER(Number, Stride, suffix)                                                          \
  HEDDLE_ENTRY void __kmpc_for_static_init_##suffix(                                                       \
      const Construct* construct, GlobalId, std::int32_t schedule, std::int32_t* has_last, Number* lower,  \
      Number* upper, Stride* stride, Stride, Stride chunk_size) {                                          \
    divide_statically(*construct, schedule, *has_last, *lower, *upper, *stride, chunk_size);               \
  }                                                                                                        \
  HEDDLE_ENTRY void __kmpc_dispatch_init_##suffix(const Construct*, GlobalId, std::int32_t schedule,       \
                                                  Number lower, Number upper, Stride, Stride chunk_size) { \
    begin_loop(schedule, lower, iterations_between(lower, upper), chunk_size);                             \
  }                                                                                                        \
  HEDDLE_ENTRY std::int32_t __kmpc_dispatch_next_##suffix(                                                 \
      const Construct*, GlobalId, std::int32_t* has_last, Number* lower, Number* upper, Stride* stride) {  \
    return dispatch(*has_last, *lower, *upper, *stride);                                                   \
  }                                                                                                        \
  HEDDLE_ENTRY void __kmpc_dispatch_fini_##suffix() { end_iteration(current_member()); }
// NOLINTEND(bugprone-macro-parentheses)

HEDDLE_LOOPS_OVER(std::int32_t, std::int32_t, 4)
HEDDLE_LOOPS_OVER(std::uint32_t, std::int32_t, 4u)
HEDDLE_LOOPS_OVER(std::int64_t, std::int64_t, 8)
HEDDLE_LOOPS_OVER(std::uint64_t, std::int64_t, 8u)

HEDDLE_ENTRY void __kmpc_for_static_fini() {}
HEDDLE_ENTRY void __kmpc_dispatch_deinit() {}

HEDDLE_ENTRY void __kmpc_ordered() {
  Member& member = current_member();
  if (member.loop.is_ordered) await_turn(member);
}

HEDDLE_ENTRY void __kmpc_end_ordered() { pass_turn_after_last_iteration(current_member()); }

}  // namespace heddle::openmp
