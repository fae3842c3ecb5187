// Who takes a chunk of a dynamic loop or a `single` block, and in which order a reduction is combined.
//
// While a run has few such *shares*, each goes to the member that asks first, and the search tries every
// outcome. Past `max_outcomes` that would never end, so the search starts over with *patterns*. Pattern p
// deals runs of 2^p shares to the members in turn. Any two shares then meet on different threads in some
// pattern, which shows a race between them, and the last pattern gives all to one thread. Each pattern is
// also tried *turned* by one member.
#include <algorithm>
#include <bit>

#include "openmp.hpp"

namespace heddle::openmp {
namespace {

/// Counts a choice among so many alternatives. Returns false if it is one too many to search.
bool can_search(Member& member, unsigned alternatives) {
  if (member.task.team->pattern.is_used || member.outcomes > max_outcomes) return false;
  member.outcomes *= alternatives;
  return member.outcomes <= max_outcomes;
}

int place_in_turn(const Team& team, int number) {
  return team.pattern.is_turned ? team.size - 1 - number : number;
}

/// The members combine their values one at a time, in any order or in turn.
void begin_combining(Member& member) {
  Team& team = *member.task.team;
  if (team.size == 1) return;
  bool is_searched = true;
  for (int rest = 2; rest <= team.size && is_searched; rest++) is_searched = can_search(member, rest);
  // Without heddle, no thread need wait for a slower one.
  if (!is_searched) __heddle_openmp_need_patterns(1);
  member.is_combining_in_turn = team.pattern.is_used;
  if (member.is_combining_in_turn) {
    __heddle_openmp_assume("combines a reduction in the order of the threads' numbers, or in its reverse");
    if (place_in_turn(team, member.number) > 0) take(member.turn_to_combine);
  }
  pthread_mutex_lock(&team.combining);
}

void end_combining(Member& member) {
  Team& team = *member.task.team;
  if (team.size == 1) return;
  pthread_mutex_unlock(&team.combining);
  const int next = place_in_turn(team, member.number) + 1;
  if (member.is_combining_in_turn && next < team.size)
    sem_post(&team.members[place_in_turn(team, next)].turn_to_combine);
}

/// Tells clang's code to combine the thread's values with the shared ones by plain accesses.
constexpr std::int32_t combine_now = 1;

}  // namespace

void prepare_shares(Team& team) {
  if (!this_thread.pattern.is_chosen) {
    const unsigned patterns = __heddle_openmp_patterns();
    const unsigned choice = patterns != 0 ? __heddle_openmp_choose(2 * patterns) : 0;
    this_thread.pattern = {
        .is_chosen = true, .is_used = patterns != 0, .number = choice / 2, .is_turned = choice % 2 != 0};
  }
  team.pattern = this_thread.pattern;
  for (int number = 0; number < team.size; number++)
    team.members[number].outcomes = std::max(this_thread.outcomes, 1U);
}

std::uint64_t next_dealt_shares(Member& member, std::uint64_t count, std::uint64_t patterns) {
  constexpr std::uint64_t max_patterns = 64;
  const std::uint64_t first = member.next_share;
  member.next_share += count;
  const std::uint64_t to_separate_all = std::bit_width(member.next_share - 1) + 1;
  __heddle_openmp_need_patterns(std::min(std::max(patterns, to_separate_all), max_patterns));
  __heddle_openmp_assume("deals chunks, sections and single blocks to threads in one of a few patterns");
  // No later share can be contended, since its number may be too high.
  member.outcomes = max_outcomes + 1;
  return first;
}

Shares next_shares(Member& member, std::uint64_t count) {
  const int size = member.task.team->size;
  if (size == 1 || count == 0) return {};
  for (std::uint64_t i = 0; i < count; i++)
    if (!can_search(member, size)) return {.first = next_dealt_shares(member, count, 1)};
  const Shares shares = {.first = member.next_share, .are_contended = true};
  member.next_share += count;
  return shares;
}

int owner_of_share(const Team& team, std::uint64_t share) {
  const std::uint64_t turn = (share >> team.pattern.number) + (team.pattern.is_turned ? 1 : 0);
  return static_cast<int>(turn % team.size);
}

bool takes_share(Member& member, Shares shares, std::uint64_t position) {
  Team& team = *member.task.team;
  const std::uint64_t share = shares.first + position;
  if (!shares.are_contended) return owner_of_share(team, share) == member.number;
  // Taking a share orders nothing.
  int is_taken = 0;
  return __atomic_compare_exchange_n(&team.contended[share].is_taken, &is_taken, 1, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED);
}

HEDDLE_ENTRY std::int32_t __kmpc_single() {
  Member& member = current_member();
  return takes_share(member, next_shares(member, 1), 0) ? 1 : 0;
}
HEDDLE_ENTRY void __kmpc_end_single() {}

HEDDLE_ENTRY std::int32_t __kmpc_reduce_nowait() {
  begin_combining(current_member());
  return combine_now;
}
HEDDLE_ENTRY void __kmpc_end_reduce_nowait() { end_combining(current_member()); }

// Clang adds the barrier.
HEDDLE_ENTRY std::int32_t __kmpc_reduce() { return __kmpc_reduce_nowait(); }
HEDDLE_ENTRY void __kmpc_end_reduce() { __kmpc_end_reduce_nowait(); }

}  // namespace heddle::openmp
