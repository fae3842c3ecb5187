#include "runtime/schedule/counted_spins.hpp"

#include <utility>

#include "runtime/base/modules.hpp"
#include "runtime/schedule/scheduler.hpp"
#include "runtime/schedule/sections.hpp"

namespace heddle::rt::inline schedule {
namespace {

using abi::Rounds;
using layout::Pseudo;

/// A shorter loop is not worth starting the search over.
constexpr Word fewest_rounds_skipped = 16;

Range guess_about(abi::Site loop, Pseudo guess) { return layout::pseudo_object(guess, index(site_id(loop))); }

bool can_skip(const Round& round, Word rounds_ahead) {
  return round.is_repeatable && rounds_ahead >= fewest_rounds_skipped && !in_section();
}

Rounds skip_if_idle(const LoopHead& head, Word rounds_ahead) {
  if (rounds_ahead == abi::endless_rounds) {
    pass_loop_head(head);
    return Rounds::report_next;
  }
  const Round round = sample_round(head);
  if (head.is_entry()) return Rounds::report_next;
  if (round.has_effect) {
    ask_to_watch(guess_about(head.site, Pseudo::kept_rounds));
    return Rounds::report_none;
  }
  return can_skip(round, rounds_ahead) ? Rounds::skip : Rounds::report_next;
}

/// Spares most counted loops the cost of a sample.
bool has_taken_one_idle_step(std::uint32_t steps_before) {
  const Scheduled& self = scheduled(current());
  if (self.step_count != steps_before + 1 || self.last_step == EventId::none) return false;
  const Event& step = recorded().events[index(self.last_step)];
  return step.before == step.after;
}

/// Judges the loop by the first round that has enough others ahead of it.
Rounds look_for_idle_round(const LoopHead& head, Word rounds_ahead) {
  Spinner::CountedLoop& last = spinner().last_counted_loop;
  const Spinner::CountedLoop before = std::exchange(last, {head.site, scheduled(current()).step_count});
  if (head.is_entry()) return Rounds::report_next;
  if (before.site != head.site || !has_taken_one_idle_step(before.step_count)) return Rounds::report_none;
  if (rounds_ahead < fewest_rounds_skipped) return Rounds::report_next;

  const Round round = sample_round(head);
  last.is_sampled = true;
  if (!before.is_sampled) return Rounds::report_next;
  if (!can_skip(round, rounds_ahead)) return Rounds::report_none;
  ask_to_watch(guess_about(head.site, Pseudo::skipped_rounds));
  // The search starts over, and the rounds that are left might pass the limit on steps.
  if (part<Scheduler>().is_past_prefix && !channel->setup.plain) end_run(Outcome::redundant);
  return Rounds::report_none;
}

}  // namespace

Rounds pass_counted_loop_head(const LoopHead& head, Word rounds_ahead) {
  // A fresh variable could have another value in each round.
  if (semantics().fresh_reads) return Rounds::report_none;
  if (!is_watched_name(guess_about(head.site, Pseudo::skipped_rounds)))
    return alone() ? Rounds::report_none : look_for_idle_round(head, rounds_ahead);
  if (is_watched_name(guess_about(head.site, Pseudo::kept_rounds))) return Rounds::report_none;
  return skip_if_idle(head, rounds_ahead);
}

}  // namespace heddle::rt::inline schedule
