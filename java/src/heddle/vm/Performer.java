package heddle.vm;

import heddle.wire.EventKind;
import heddle.wire.MemoryOrder;
import java.util.List;

/**
 * Carries out {@link Effect}s. Nothing else takes a step, checks for races, logs an access for the spin detector
 * or moves a vector clock, so the happens-before of the Java memory model is all here.
 */
final class Performer {
    private final Run run;
    private final RaceDetector races;

    Performer(Run run) {
        this.run = run;
        races = new RaceDetector(run);
    }

    /** Returns false if the thread has to wait. The caller must then change nothing. */
    boolean perform(Effect effect) {
        if (effect.step != null) {
            effect.step = run.scheduler.take(effect);
            if (effect.step == null) {
                return false;
            }
        }
        if (effect.completion != null) {
            effect.completion.accept(effect);
        }
        VmThread self = run.current;
        if (effect.object != null && !run.scheduler.isAlone()) {
            accessSlot(self, effect);
        }
        synchronize(self, effect);
        if (self.log.isOpen()) {
            log(self, effect);
        }
        return true;
    }

    private void accessSlot(VmThread self, Effect effect) {
        RaceDetector.Cell cell = races.cellOf(effect.object, effect.slot);
        boolean isAtomic = effect.order != MemoryOrder.PLAIN;
        if (isAtomic && effect.readsSlot) {
            acquireFromSlot(effect.order.acquires() ? self.clock : self.nextAcquireFence, cell);
        }
        if (!isAtomic && effect.writesSlot && effect.onRace == Effect.OnRace.EXPLORE && effect.object.type.isTaskQueue) {
            // The release comes first, so that the write itself still races and its orders are searched.
            releaseIntoSlot(self, cell, MemoryOrder.RELEASE);
        }
        if (effect.onRace != Effect.OnRace.IGNORE) {
            races.check(cell, effect);
        }
        if (isAtomic && effect.writesSlot) {
            releaseIntoSlot(self, cell, effect.order);
        } else if (!isAtomic && effect.readsSlot && effect.onRace == Effect.OnRace.EXPLORE) {
            // java.util.concurrent reads plainly, after a fence, what it published atomically.
            acquireFromSlot(self.clock, cell);
        }
    }

    private static void acquireFromSlot(Clock into, RaceDetector.Cell cell) {
        if (cell.released != null) {
            into.join(cell.released);
        }
    }

    private static void releaseIntoSlot(VmThread self, RaceDetector.Cell cell, MemoryOrder order) {
        if (cell.released == null) {
            cell.released = new Clock();
        }
        if (order.releases()) {
            release(self, cell.released);
        } else {
            cell.released.join(self.lastReleaseFence);
        }
    }

    private void synchronize(VmThread self, Effect effect) {
        if (effect.acquired != null) {
            self.clock.join(effect.acquired);
        }
        self.time = Math.max(self.time, effect.earliestTime);
        if (effect.released != null && canBeObserved(effect)) {
            release(self, effect.released);
        }
        if (effect.woken != null && !effect.woken.isEmpty()) {
            for (VmThread waiter : List.copyOf(effect.woken)) {
                wake(self, waiter);
            }
        }
    }

    /** All that a thread does while it is alone happens before the start of the next thread anyway. */
    private boolean canBeObserved(Effect effect) {
        return !run.scheduler.isAlone() || effect.step != null && effect.step.kind == EventKind.CREATE;
    }

    private static void release(VmThread self, Clock into) {
        into.join(self.clock);
        self.clock.tick(self.index);
    }

    private static void wake(VmThread self, VmThread waiter) {
        waiter.leaveQueue();
        waiter.wokenBy = self.lastStep;
        waiter.wakeTime = self.time;
        release(self, waiter.wakeClock);
    }

    private static void log(VmThread self, Effect effect) {
        if (effect.isProgress) {
            self.log.noteProgress();
        } else if (effect.writesSlot) {
            self.log.addWrite(effect.object, effect.slot, effect.storedValue, effect.storedRef);
        } else if (effect.readsSlot) {
            self.log.addRead(effect.object, effect.slot);
        } else if (effect.readsState) {
            self.log.addRead(effect.syncObject);
        } else if (effect.holdsGained != 0) {
            self.log.addHolds(effect.syncObject, effect.holdsGained);
        }
    }
}
