#include "runtime/schedule/targets.hpp"

#include <bit>

#include "runtime/base/coverage.hpp"
#include "runtime/base/failures.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline schedule {
namespace {

constexpr Range footprint = layout::pseudo_object(layout::Pseudo::targets);

/// Gives each target a thread of its own, by augmenting paths: two targets may share a block.
class Matching {
 public:
  bool is_complete() {
    TargetSet matched = 0;
    for (const TargetSet& thread : part<Targets>().present) {
      tried_ = 0;
      matched |= place(thread);
    }
    return matched == part<Targets>().all;
  }

 private:
  /// Returns the target that had no thread before, if any.
  TargetSet place(const TargetSet& thread) {
    while (const TargetSet open = thread & ~tried_) {
      const int target = std::countr_zero(open);
      tried_ |= TargetSet{1} << target;
      const TargetSet gained =
          holders_[target] == nullptr ? TargetSet{1} << target : place(*holders_[target]);
      if (gained == 0) continue;
      holders_[target] = &thread;
      return gained;
    }
    return 0;
  }

  const TargetSet* holders_[max_targets] = {};
  TargetSet tried_ = 0;
};

void step_at_target(abi::Site block, std::uint32_t line, bool arrives) {
  perform(block,
          {.accesses = {bookkeeping(footprint, Mode::write)}, .after = line, .expected = arrives ? 1U : 0U});
}

[[noreturn]] void fail_at(abi::Site block, std::uint32_t line) {
  const int count = std::popcount(part<Targets>().all);
  Failure& failure =
      count == 1 ? report(FindingKind::target, block, "this line can be reached")
                 : report(FindingKind::target, block, "a thread is at each of the %d targets at once", count);
  failure.line = line;
  stop_after(failure);
}

}  // namespace

Targets::Targets() {
  if (!looks_for(FindingKind::target)) return;
  for (const TargetBlock& place : channel->test.targets) {
    all |= TargetSet{1} << place.target;
    observe_block(place.block);
  }
}

void pass_targets(abi::Site block) {
  const SiteId id = site_id(block);
  TargetSet here = 0;
  std::uint32_t line = 0;
  for (const TargetBlock& place : channel->test.targets) {
    if (place.block != id) continue;
    here |= TargetSet{1} << place.target;
    line = place.line;
  }
  const TargetSet all = part<Targets>().all;
  if ((here & all) == 0) return;
  if (std::has_single_bit(all)) fail_at(block, line);

  auto& present = part<Targets>().present;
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

bool arrives_at_target(const Event& step) { return step.footprint == footprint && step.expected == 1; }

}  // namespace heddle::rt::inline schedule
