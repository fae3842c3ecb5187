package heddle.vm;

import heddle.wire.Access;
import heddle.wire.EventKind;
import heddle.wire.MemoryOrder;

/**
 * Reentrant locks, from which the models build monitors and {@code ReentrantLock}. Each operation takes at most one
 * step, and so may have to wait; its result then means nothing.
 */
public final class Locks {
    final PrivateMonitors privateMonitors;
    private final Run run;

    Locks(Run run) {
        this.run = run;
        privateMonitors = new PrivateMonitors(run);
    }

    public SyncObject monitorOf(Obj object) {
        if (run.isInitializer) {
            return new SyncObject(object.address);
        }
        if (object.monitor == null) {
            run.symbols.noteUseOfIdentity(object);
            run.consoles.noteMonitor(object);
            boolean parks = object.type.extendsClass("java/util/concurrent/locks/AbstractQueuedSynchronizer");
            boolean isGuarded = parks && object.guard != null;
            object.monitor = isGuarded ? object.guard.newSyncObject() : new SyncObject(object.address, object);
            object.monitor.parks = parks;
            run.machine.persistentHeap.touch(object);
        }
        return object.monitor;
    }

    /** How many times the running thread holds the lock. A static initialiser of the JDK holds every lock. */
    public int holds(SyncObject lock) {
        if (run.isInitializer) {
            return 1;
        }
        return lock.owner == run.current ? lock.holds : 0;
    }

    public boolean lock(SyncObject lock, int times) {
        notePossibleWait(lock);
        if (holds(lock) == 0) {
            privateMonitors.checkEntry(lock);
        }
        Effect effect = acquisition(lock, times).enabledWhen(step -> {
            step.before = lock.state;
            return Readiness.enabledIf(lock.state == SyncObject.FREE);
        });
        if (!run.perform(effect)) {
            return false;
        }
        own(lock, effect);
        return true;
    }

    /** A step on a guard cannot block. So where a lock under a guard is taken, this joins its queue and returns false. */
    public boolean lockOrQueue(SyncObject lock, int times) {
        if (lock.guard == null || lock.owner == null || lock.owner == run.current) {
            return lock(lock, times);
        }
        notePossibleWait(lock);
        run.waits.enqueue(lock, false);
        return false;
    }

    /** Waits as {@link Attempts#attempt} does. */
    public boolean tryLock(SyncObject lock, long nanos) {
        if (holds(lock) > 0) {
            return lock(lock, 1);
        }
        if (nanos > 0) {
            notePossibleWait(lock);
        }
        Effect effect = acquisition(lock, 1);
        boolean succeeded = run.attempts.attempt(effect, () -> lock.state == SyncObject.FREE, nanos);
        lock.isTried |= nanos != Waits.FOR_EVER;
        run.spinDetector.checkPolling(lock);
        if (succeeded) {
            own(lock, effect);
        }
        return succeeded;
    }

    private void notePossibleWait(SyncObject lock) {
        if (lock.parks && lock.lastOwner != null && lock.lastOwner != run.current) {
            run.permits.noteHiddenPark();
        }
    }

    /** Taking a lock again is no step. */
    private Effect acquisition(SyncObject lock, int times) {
        boolean isStep = holds(lock) == 0 && !privateMonitors.isPrivate(lock);
        Effect effect = isStep ? stepOn(lock, EventKind.LOCK, MemoryOrder.ACQUIRE) : Effect.withoutStep().on(lock);
        return effect.gainsHolds(times).acquires(lock.clock);
    }

    /** The state of a {@code ReentrantLock} is volatile, which a thread that tries or inspects the lock can tell. */
    private static Effect stepOn(SyncObject lock, EventKind kind, MemoryOrder orderOfMonitor) {
        return Effect.of(kind, Access.WRITE, lock).ordered(lock.parks ? MemoryOrder.SEQ_CST : orderOfMonitor);
    }

    private void own(SyncObject lock, Effect acquisition) {
        if (acquisition.step != null) {
            acquisition.step.after = SyncObject.HELD;
        }
        if (run.explanations != null && lock.holds == 0) {
            lock.takenAt = run.current.stack();
        }
        lock.state = SyncObject.HELD;
        lock.owner = run.current;
        lock.lastOwner = run.current;
        countGuardedHolds(lock, acquisition.holdsGained);
        lock.holds += acquisition.holdsGained;
    }

    /** Lets go of some of the running thread's holds. Only letting go of the last is a step. */
    public boolean unlock(SyncObject lock, int times) {
        if (holds(lock) == 0) {
            throw new Fault(Fault.Kind.ILLEGAL_MONITOR_STATE, "current thread is not owner");
        }
        boolean frees = lock.holds == times;
        boolean isStep = frees && !privateMonitors.isPrivate(lock);
        Effect effect = isStep ? stepOn(lock, EventKind.UNLOCK, MemoryOrder.RELEASE) : Effect.withoutStep().on(lock);
        if (frees) {
            effect.releases(lock.clock).wakes(lock.waiters);
        }
        if (!run.perform(effect.gainsHolds(-times))) {
            return false;
        }
        if (isStep) {
            effect.step.before = SyncObject.HELD;
        }
        if (frees) {
            lock.state = SyncObject.FREE;
            lock.owner = null;
        }
        lock.holds -= times;
        countGuardedHolds(lock, -times);
        return true;
    }

    private void countGuardedHolds(SyncObject lock, int change) {
        if (lock.guard != null) {
            run.current.guardedHolds += change;
        }
    }

    public boolean isLocked(SyncObject lock) {
        return run.attempts.inspect(lock) != SyncObject.FREE;
    }
}
