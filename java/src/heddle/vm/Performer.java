package heddle.vm;

import heddle.wire.Event;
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
        if (run.cacheCalls.hides(effect)) {
            return performHidden(effect);
        }
        if (effect.step != null) {
            effect.step = run.guards.take(effect);
            if (effect.step == null) {
                run.cacheCalls.expose(run.current.frame);
                return false;
            }
        }
        if (effect.object != null) {
            find(effect);
        }
        if (effect.completion != null) {
            effect.completion.accept(effect);
        }
        if (effect.history != null) {
            run.cells.leave(effect);
        }
        if (run.explanations != null && effect.step != null && effect.step.id != Event.NONE) {
            run.explanations.list(effect);
        }
        VmThread self = run.current;
        if (effect.object != null && !run.scheduler.isAlone()) {
            accessSlot(self, effect);
        }
        synchronize(self, effect);
        if (run.waits.timedLoops.areWatched()) {
            run.waits.timedLoops.noteEffect(effect);
        }
        if (self.log.isOpen()) {
            log(self, effect);
        }
        return true;
    }

    private boolean performHidden(Effect effect) {
        if (effect.step != null && effect.condition != null && effect.condition.check(effect.step) != Readiness.ENABLED) {
            run.cacheCalls.exposeAndEndRun();
        }
        if (effect.step != null) {
            effect.step.flags &= ~Event.ON_CELL;
        }
        if (effect.object != null) {
            find(effect);
        }
        if (effect.completion != null) {
            effect.completion.accept(effect);
        }
        return true;
    }

    private void find(Effect effect) {
        if (effect.step != null && effect.step.has(Event.ON_CELL)) {
            run.cells.enter(effect);
            effect.foundValue = effect.source.value;
            effect.foundRef = effect.source.ref;
        } else {
            effect.foundValue = effect.object.values[effect.slot];
            effect.foundRef = effect.object.refs[effect.slot];
        }
    }

    private void accessSlot(VmThread self, Effect effect) {
        RaceDetector.Cell cell = races.cellOf(effect.object, effect.slot);
        boolean isOrdered = effect.order != MemoryOrder.PLAIN;
        if (isOrdered && effect.readsSlot) {
            Clock learner = effect.order.acquires() ? self.clock : self.nextAcquireFence;
            acquire(learner, effect.source != null ? effect.source.released : cell.released);
        }
        boolean isBenignPlain = !isOrdered && effect.onRace == Effect.OnRace.EXPLORE && effect.history == null;
        if (isBenignPlain && effect.writesSlot) {
            // This comes first, so that the write itself still races and its orders are searched.
            passOnPlainly(self, cell, effect);
        }
        if (effect.onRace != Effect.OnRace.IGNORE) {
            races.check(cell, effect);
        }
        if (isOrdered && effect.writesSlot) {
            releaseIntoSlot(self, cell, effect);
        } else if (isBenignPlain && effect.readsSlot) {
            // java.util.concurrent reads plainly, after a fence, what it published atomically.
            acquire(self.clock, cell.released);
        }
        if (effect.step != null) {
            run.cells.noteOrder(effect.order);
            run.finalFields.noteStep(effect);
        }
    }

    private static void acquire(Clock into, Clock released) {
        if (released != null) {
            into.join(released);
        }
    }

    /** A plain write of the JDK's ends no release sequence, and one that hands a task over begins one. */
    private void passOnPlainly(VmThread self, RaceDetector.Cell cell, Effect effect) {
        if (effect.object.type.isTaskQueue) {
            if (cell.released == null) {
                cell.released = new Clock();
            }
            release(self, cell.released);
        }
        if (cell.released != null && run.test.semantics().readsFrom()) {
            run.cells.historyOf(effect).behind(0).released.join(cell.released);
        }
    }

    private void releaseIntoSlot(VmThread self, RaceDetector.Cell cell, Effect effect) {
        if (cell.released == null || endsReleaseSequence(effect)) {
            cell.released = new Clock();
        }
        Clock passedOn = effect.order.releases() ? self.clock : self.lastReleaseFence;
        cell.released.join(passedOn);
        if (effect.written != null) {
            effect.written.released.join(passedOn);
        }
        if (effect.order.releases()) {
            self.clock.tick(self.index);
        }
    }

    /**
     * For reads that are on no cell. A volatile read synchronises with every earlier volatile write (JLS 17.4.4), and the
     * JDK's own stores count as volatile.
     */
    private boolean endsReleaseSequence(Effect effect) {
        return !effect.readsSlot && effect.order.isWeak() && !TrustedCode.requester(run).isJdkCode();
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
            self.log.addWrite(effect);
        } else if (effect.readsSlot) {
            self.log.addRead(effect);
        } else if (effect.readsState) {
            self.log.addRead(effect.syncObject);
        } else if (effect.holdsGained != 0) {
            self.log.addHolds(effect.syncObject, effect.holdsGained);
        }
    }
}
