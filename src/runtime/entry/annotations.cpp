// ThreadSanitizer's annotations, as <sanitizer/tsan_interface.h> and dynamic_annotations.h declare them. None
// is a step. memory/excuses.hpp says what becomes of the races that they cover.
#include "runtime/base/interpose.hpp"
#include "runtime/memory/excuses.hpp"

using namespace heddle;
using namespace heddle::rt;

namespace {

// The flags of the `__tsan_mutex` functions.
constexpr unsigned read_lock = 1 << 3;
constexpr unsigned try_lock_failed = 1 << 5;
constexpr unsigned recursive_lock = 1 << 6;
constexpr unsigned recursive_unlock = 1 << 7;

void acquire(Word address) {
  if (running()) annotate_acquire(annotated_at(address).released);
}

void release(Word address) {
  if (running()) annotate_release(annotated_at(address).released);
}

void begin_ignoring() {
  if (running()) change_ignoring(1);
}

void end_ignoring() {
  if (running()) change_ignoring(-1);
}

void renew_lock(Word lock) {
  if (running()) annotated_at(lock) = {};
}

void take_lock(Word lock, unsigned flags, int times) {
  if (!running() || (flags & try_lock_failed) != 0) return;
  Excuses::Annotated& state = annotated_at(lock);
  annotate_acquire(state.released);
  if ((flags & read_lock) != 0) return;
  annotate_acquire(state.released_by_readers);
  state.holds += (flags & recursive_lock) != 0 ? times : 1;
}

/// Returns how many holds of a writer's it ends.
int leave_lock(Word lock, unsigned flags) {
  if (!running()) return 0;
  Excuses::Annotated& state = annotated_at(lock);
  if ((flags & read_lock) != 0) {
    annotate_release(state.released_by_readers);
    return 0;
  }
  const int ended = (flags & recursive_unlock) != 0 ? state.holds : 1;
  state.holds -= ended;
  annotate_release(state.released);
  return ended;
}

}  // namespace

HEDDLE_EXPORT void __tsan_acquire(Word address) { acquire(address); }
HEDDLE_EXPORT void __tsan_release(Word address) { release(address); }
HEDDLE_EXPORT void __tsan_ignore_thread_begin() { begin_ignoring(); }
HEDDLE_EXPORT void __tsan_ignore_thread_end() { end_ignoring(); }

// A lock's own code is between a `pre` and a `post`, where accesses are ignored. A diversion leaves that
// code.
HEDDLE_EXPORT void __tsan_mutex_create(Word lock) { renew_lock(lock); }
HEDDLE_EXPORT void __tsan_mutex_destroy(Word lock) { renew_lock(lock); }
HEDDLE_EXPORT void __tsan_mutex_pre_lock() { begin_ignoring(); }
HEDDLE_EXPORT void __tsan_mutex_post_unlock() { end_ignoring(); }
HEDDLE_EXPORT void __tsan_mutex_pre_signal() { begin_ignoring(); }
HEDDLE_EXPORT void __tsan_mutex_post_signal() { end_ignoring(); }
HEDDLE_EXPORT void __tsan_mutex_pre_divert() { end_ignoring(); }
HEDDLE_EXPORT void __tsan_mutex_post_divert() { begin_ignoring(); }

HEDDLE_EXPORT void __tsan_mutex_post_lock(Word lock, unsigned flags, int times) {
  end_ignoring();
  take_lock(lock, flags, times);
}

HEDDLE_EXPORT int __tsan_mutex_pre_unlock(Word lock, unsigned flags) {
  const int ended = leave_lock(lock, flags);
  begin_ignoring();
  return ended;
}

// The older annotations first take a file and a line.
#define HEDDLE_ANNOTATION(name, ...) HEDDLE_EXPORT void name(const char*, int __VA_OPT__(, ) __VA_ARGS__)

HEDDLE_ANNOTATION(AnnotateHappensBefore, Word address) { release(address); }
HEDDLE_ANNOTATION(AnnotateHappensAfter, Word address) { acquire(address); }
HEDDLE_ANNOTATION(AnnotateBenignRace, Word address) { declare_benign({address, 1}); }
HEDDLE_ANNOTATION(AnnotateBenignRaceSized, Word address, Word size) { declare_benign({address, size}); }
HEDDLE_ANNOTATION(WTFAnnotateBenignRaceSized, Word address, Word size) { declare_benign({address, size}); }

// As in ThreadSanitizer, either pair covers both reads and writes.
HEDDLE_ANNOTATION(AnnotateIgnoreReadsBegin) { begin_ignoring(); }
HEDDLE_ANNOTATION(AnnotateIgnoreReadsEnd) { end_ignoring(); }
HEDDLE_ANNOTATION(AnnotateIgnoreWritesBegin) { begin_ignoring(); }
HEDDLE_ANNOTATION(AnnotateIgnoreWritesEnd) { end_ignoring(); }

HEDDLE_ANNOTATION(AnnotateRWLockCreate, Word lock) { renew_lock(lock); }
HEDDLE_ANNOTATION(AnnotateRWLockCreateStatic, Word /*lock*/) {}
HEDDLE_ANNOTATION(AnnotateRWLockDestroy, Word lock) { renew_lock(lock); }
HEDDLE_ANNOTATION(AnnotateRWLockAcquired, Word lock, Word writes) {
  take_lock(lock, writes != 0 ? 0 : read_lock, 1);
}
HEDDLE_ANNOTATION(AnnotateRWLockReleased, Word lock, Word writes) {
  leave_lock(lock, writes != 0 ? 0 : read_lock);
}

// To ignore real synchronisation would make findings of accesses that are ordered.
HEDDLE_ANNOTATION(AnnotateIgnoreSyncBegin) {}
HEDDLE_ANNOTATION(AnnotateIgnoreSyncEnd) {}

// These have no bearing on which races ThreadSanitizer reports.
HEDDLE_EXPORT void __tsan_flush_memory() {}
HEDDLE_EXPORT void __tsan_check_no_mutexes_held() {}
HEDDLE_ANNOTATION(AnnotateCondVarSignal) {}
HEDDLE_ANNOTATION(AnnotateCondVarSignalAll) {}
HEDDLE_ANNOTATION(AnnotateCondVarWait) {}
HEDDLE_ANNOTATION(AnnotateMutexIsNotPHB) {}
HEDDLE_ANNOTATION(AnnotateMutexIsUsedAsCondVar) {}
HEDDLE_ANNOTATION(AnnotatePCQCreate) {}
HEDDLE_ANNOTATION(AnnotatePCQDestroy) {}
HEDDLE_ANNOTATION(AnnotatePCQGet) {}
HEDDLE_ANNOTATION(AnnotatePCQPut) {}
HEDDLE_ANNOTATION(AnnotateExpectRace) {}
HEDDLE_ANNOTATION(AnnotateFlushExpectedRaces) {}
HEDDLE_ANNOTATION(AnnotateEnableRaceDetection) {}
HEDDLE_ANNOTATION(AnnotateFlushState) {}
HEDDLE_ANNOTATION(AnnotateTraceMemory) {}
HEDDLE_ANNOTATION(AnnotateNewMemory) {}
HEDDLE_ANNOTATION(AnnotateNoOp) {}
HEDDLE_ANNOTATION(AnnotatePublishMemoryRange) {}
HEDDLE_ANNOTATION(AnnotateUnpublishMemoryRange) {}
HEDDLE_ANNOTATION(AnnotateMemoryIsInitialized) {}
HEDDLE_ANNOTATION(AnnotateMemoryIsUninitialized) {}
HEDDLE_ANNOTATION(AnnotateThreadName) {}
HEDDLE_ANNOTATION(WTFAnnotateHappensBefore) {}
HEDDLE_ANNOTATION(WTFAnnotateHappensAfter) {}
