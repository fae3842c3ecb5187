// A block reports itself once and then switches its hook off, for the run or for good.
#include "runtime/core/coverage.hpp"

#include <cstring>
#include <utility>

#include "runtime/base/containers.hpp"
#include "runtime/core/modules.hpp"
#include "runtime/core/recorder.hpp"
#include "runtime/core/rewind.hpp"
#include "runtime/core/targets.hpp"
#include "runtime/policies/guided.hpp"

namespace heddle::rt {
namespace {

/// The switches that stay on throughout this run, and whether their block has been reported.
constinit WordMap<bool> observed;

void cover(abi::Site site) {
  *site = 1;
  keep_across_runs({address_of(site), 1});
  const SiteId id = site_id(site);
  if (id == SiteId::none) cut_run(nullptr, GapKind::instrumented_library_loaded_late);
  if (!recorded().covered.full()) recorded().covered.push(id);
}

}  // namespace

void observe_block(SiteId block) {
  const abi::Site site = site_switch(block);
  if (site != nullptr && observed.find(address_of(site)) == nullptr)
    observed[address_of(site)] = std::exchange(*site, 0) != 0;
}

void begin_coverage() {
  observed.clear();
  if (!settings.recording.full_coverage) return;
  for (const abi::Module* module : modules()) std::memset(module->switches, 0, module->site_count);
}

}  // namespace heddle::rt

using namespace heddle::rt;

void heddle::abi::__heddle_block(Site site) {
  if (mode == Mode::native) __atomic_store_n(site, 1, __ATOMIC_RELAXED);
  if (!running()) return;
  bool* is_covered = observed.find(address_of(site));
  if (is_covered == nullptr) return cover(site);
  if (!std::exchange(*is_covered, true)) cover(site);
  *site = 0;
  guide_at_block(site_id(site));
  pass_targets(site);
}
