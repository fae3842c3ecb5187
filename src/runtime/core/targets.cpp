#include "runtime/core/targets.hpp"

#include <bit>

#include "runtime/base/containers.hpp"
#include "runtime/core/coverage.hpp"
#include "runtime/core/failures.hpp"
#include "runtime/threads/scheduler.hpp"

namespace heddle::rt {
namespace {

constexpr Range footprint = layout::pseudo_object(layout::Pseudo::targets);

/// A bit for each target.
using Targets = Word;

constinit Targets all_targets = 0;
/// For each thread that is at a block of some targets, those targets.
constinit Buffer<Targets, max_threads> present;

/// Gives each target a thread of its own, by augmenting paths: two targets may share a block.
class Matching {
 public:
  bool is_complete() {
    Targets matched = 0;
    for (const Targets& thread : present) {
      tried_ = 0;
      matched |= place(thread);
    }
    return matched == all_targets;
  }

 private:
  /// Returns the target that had no thread before, if any.
  Targets place(const Targets& thread) {
    while (const Targets open = thread & ~tried_) {
      const int target = std::countr_zero(open);
      tried_ |= Targets{1} << target;
      const Targets gained = holders_[target] == nullptr ? Targets{1} << target : place(*holders_[target]);
      if (gained == 0) continue;
      holders_[target] = &thread;
      return gained;
    }
    return 0;
  }

  const Targets* holders_[max_targets] = {};
  Targets tried_ = 0;
};

void step_at_target(abi::Site block, std::uint32_t line, bool arrives) {
  Event step = step_on_name(footprint, EventKind::call, Access::write);
  step.after = line;
  step.expected = arrives ? 1 : 0;
  take_step(block, step);
}

[[noreturn]] void fail_at(abi::Site block, std::uint32_t line) {
  const int count = std::popcount(all_targets);
  Failure& failure =
      count == 1 ? report(FindingKind::target, block, "this line can be reached")
                 : report(FindingKind::target, block, "a thread is at each of the %d targets at once", count);
  failure.line = line;
  stop_after(failure);
}

}  // namespace

void reset_targets() {
  all_targets = 0;
  present.clear();
  if (!settings.semantics.kinds.has(FindingKind::target)) return;
  for (const TargetBlock& place : channel->test.targets) {
    all_targets |= Targets{1} << place.target;
    observe_block(place.block);
  }
}

void pass_targets(abi::Site block) {
  const SiteId id = site_id(block);
  Targets here = 0;
  std::uint32_t line = 0;
  for (const TargetBlock& place : channel->test.targets) {
    if (place.block != id) continue;
    here |= Targets{1} << place.target;
    line = place.line;
  }
  if ((here & all_targets) == 0) return;
  if (std::has_single_bit(all_targets)) fail_at(block, line);

  step_at_target(block, line, true);
  present.push(here);
  if (Matching().is_complete()) {
    present.pop();
    fail_at(block, line);
  }
  step_at_target(block, line, false);
  *std::ranges::find(present, here) = present.back();
  present.pop();
}

bool is_about_to_arrive(const Thread& thread) {
  return thread.next.footprint == footprint && thread.next.expected == 1;
}

}  // namespace heddle::rt
