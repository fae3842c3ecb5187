#include "runtime/schedule/perform.hpp"

#include "runtime/memory/shadows.hpp"
#include "runtime/memory/tags.hpp"

namespace heddle::rt::inline schedule {
namespace {

/// How much of an object one access opens where no race is possible.
constexpr Word neighbourhood = 256;

Readiness offer_spurious_failure(const Condition& /*condition*/, Event& pending) {
  pending.alternatives = part<Scheduler>().spurious_used < semantics().spurious ? 2 : 1;
  return Readiness::ready;
}

}  // namespace

void allow_repeats(Range range, const Object* object, std::uint8_t tag) {
  const bool is_constant = object != nullptr && object->origin == Origin::constant;
  if (is_constant || (object != nullptr && alone() && !log_is_open())) {
    const Word start = std::max(object->address, round_down(range.address, neighbourhood));
    const Word end = std::min(object->range().end(), round_up(range.end(), neighbourhood));
    const Range around = {start, end - start};
    if (!has_shadow(around) && !has_contested_cell(around)) {
      grant_tags(around, is_constant ? abi::tag_readable : abi::tag_writable);
      return;
    }
  }
  grant_tags(range, tag);
}

void acquire_from(ClockId clock) { perform(nullptr, {.visibility = Visibility::never, .acquires = {clock}}); }
void release_into(ClockId clock) { perform(nullptr, {.visibility = Visibility::never, .releases = {clock}}); }

bool choose_spurious(abi::Site site) {
  if (semantics().spurious == 0) return false;
  const Effect effect = {
      .kind = EventKind::choose,
      .accesses = {bookkeeping(layout::pseudo_object(layout::Pseudo::spurious_budget), Mode::write)},
      .enabled_when = {offer_spurious_failure}};
  bool is_spurious = false;
  perform(site, effect, [&](Operation& operation) { is_spurious = operation.choice() == 1; });
  if (is_spurious) part<Scheduler>().spurious_used++;
  return is_spurious;
}

}  // namespace heddle::rt::inline schedule
