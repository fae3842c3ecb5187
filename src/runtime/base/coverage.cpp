#include "runtime/base/coverage.hpp"

#include <cstring>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/base/rewind.hpp"

namespace heddle::rt::inline base {
namespace {

constexpr std::uint8_t hook_on = 0;
constexpr std::uint8_t hook_off = 1;

void switch_off(abi::Site block) {
  *block = hook_off;
  keep_across_runs({address_of(block), 1});
}

void cover(abi::Site block) {
  switch_off(block);
  const SiteId id = site_id(block);
  if (id == SiteId::none) cut_run(nullptr, GapKind::instrumented_library_loaded_late);
  if (!recorded().covered.full()) recorded().covered.push(id);
}

}  // namespace

Coverage::Coverage() {
  if (!settings().recording.full_coverage) return;
  for (const abi::Module* module : modules()) std::memset(module->switches, hook_on, module->site_count);
}

void observe_block(SiteId block) {
  auto& observed = part<Coverage>().observed;
  const abi::Site site = site_switch(block);
  if (site == nullptr || observed.find(address_of(site)) != nullptr) return;
  observed[address_of(site)] = *site != hook_on;
  *site = hook_on;
}

bool enter_block(abi::Site block) {
  bool* is_reported = part<Coverage>().observed.find(address_of(block));
  if (is_reported == nullptr || !*is_reported) cover(block);
  if (is_reported == nullptr) return false;
  *is_reported = true;
  *block = hook_on;
  return true;
}

void keep_observed_blocks_reported() {
  part<Coverage>().observed.for_each([](Word block, bool is_reported) {
    if (is_reported) switch_off(pointer_to(block));
    *pointer_to(block) = hook_on;
  });
}

void note_covered(SiteId block) {
  const abi::Site site = site_switch(block);
  if (site != nullptr && part<Coverage>().observed.find(address_of(site)) == nullptr) switch_off(site);
}

}  // namespace heddle::rt::inline base
