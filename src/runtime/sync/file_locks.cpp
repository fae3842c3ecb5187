// `flockfile`. libc's own lock is taken as well, so that other threads' stdio calls wait for it.
#include <cstdio>

#include "runtime/base/interpose.hpp"
#include "runtime/sync/sync_point.hpp"

using namespace heddle;
using namespace heddle::rt;

namespace {

bool take(FILE* file, Time deadline) {
  SyncPoint& point = point_at(address_of(file));
  if (point.owner != current->id) return acquire(point, EventKind::lock, deadline);
  point.count++;
  return true;
}

}  // namespace

HEDDLE_EXPORT void flockfile(FILE* file) noexcept {
  if (running()) take(file, for_ever);
  HEDDLE_REAL(flockfile)(file);
}

HEDDLE_EXPORT int ftrylockfile(FILE* file) noexcept {
  return running() && !take(file, no_wait) ? 1 : HEDDLE_REAL(ftrylockfile)(file);
}

HEDDLE_EXPORT void funlockfile(FILE* file) noexcept {
  HEDDLE_REAL(funlockfile)(file);
  if (!running()) return;
  SyncPoint& point = point_at(address_of(file));
  if (point.count > 0)
    point.count--;
  else
    release(point, EventKind::unlock);
}
