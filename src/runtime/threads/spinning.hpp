// Recognises loop iterations that change nothing, so that busy waiting needs no annotation and an endless
// loop is a proved `hang`.
//
// At the head of a loop the thread opens a *journal*. Its tags are revoked, so the first read and the first
// write of each byte reach the runtime and are noted. Anything that cannot be undone is *progress*, and
// closes the journal. If the loop comes round with the same carried values, the same locks, no progress and
// every written byte as it was, then the iteration would only repeat until something that it read changes.
//
// Every judgement rests on the thread's own history alone, so it is the same in all equivalent schedules.
#pragma once

#include "runtime/threads/thread.hpp"

namespace heddle::rt {

void begin_journal(ThreadId thread);
bool journal_is_open();

/// The running thread did something that an idle iteration does not.
void note_progress();

void journal_read(Range range, Word value, Shadow shadow);
/// For a write that no other thread sees before this one's next release.
void journal_write(Range range, Word old_value, Shadow old_shadow);
/// For one that others see at once. Call it first: it is progress unless it stores what is there.
void journal_shared_write(Range range, Word value, Shadow shadow);
/// What happens to a local that is born inside an iteration does not count.
void journal_birth(Range range);
void journal_failed_exchange(Range range, Word seen);

/// The thread is about to make its writes visible.
void journal_release();
/// It is about to try for a lock. A polling loop that lets go of its lock waits here.
void journal_before_lock();
void journal_lock(SyncPoint& lock, bool taken);

/// Whether a thread that spins would now read something new.
bool would_see_change(const Thread& thread);

}  // namespace heddle::rt
