// A block reports itself once and then switches its hook off, for the run or for good.
#include "runtime/core/coverage.hpp"

#include <cstring>

#include "runtime/core/modules.hpp"
#include "runtime/core/recorder.hpp"
#include "runtime/core/rewind.hpp"

namespace heddle::rt {

void begin_coverage() {
  if (!settings.full_coverage) return;
  for (const abi::Module* module : modules()) std::memset(module->switches, 0, module->site_count);
}

}  // namespace heddle::rt

using namespace heddle::rt;

void heddle::abi::__heddle_block(Site site) {
  if (mode == Mode::native) __atomic_store_n(site, 1, __ATOMIC_RELAXED);
  if (!running()) return;
  *site = 1;
  keep_across_runs({address_of(site), 1});
  const SiteId id = site_id(site);
  if (id == SiteId::none) cut_run(nullptr, "an instrumented library was loaded with dlopen; link it instead");
  if (!trace().covered.full()) trace().covered.push(id);
}
