package heddle.vm;

import heddle.wire.Access;
import heddle.wire.Channel;
import heddle.wire.Event;
import heddle.wire.EventKind;
import heddle.wire.MemoryOrder;
import java.util.List;

/**
 * Wait queues, from which the models build wait sets and conditions. Each operation takes at most one
 * step, and so may have to wait; its result then means nothing.
 *
 * <p>An interrupt conflicts with every step, so an operation can look at its thread's flag in the same step in
 * which it joins a queue.
 */
public final class Waits {
    static final long FOR_EVER = Long.MAX_VALUE;
    // Results of resume, as models.Vm has them.
    private static final int WOKEN = 0;
    private static final int TIMED_OUT = 1;
    private static final int INTERRUPTED = 2;

    final TimedLoops timedLoops;
    private final Run run;
    private int spuriousUsed;

    Waits(Run run) {
        this.run = run;
        timedLoops = new TimedLoops(run);
    }

    /** Each object has one besides its monitor. It serves as a wait set, a latch or a parking permit. */
    public SyncObject queueOf(Obj object) {
        if (run.isInitializer) {
            return new SyncObject(object.queueAddress());
        }
        if (object.queue == null) {
            boolean isGuarded = object.guard != null && object.type.name.equals(GuardedClasses.CONDITION);
            object.queue = isGuarded ? object.guard.newSyncObject() : new SyncObject(object.queueAddress(), object);
            run.machine.persistentHeap.touch(object);
        }
        return object.queue;
    }

    /** Returns false if an interrupt came first. */
    public boolean enqueue(SyncObject queue, boolean isInterruptible) {
        if (!run.perform(Effect.of(EventKind.WAIT, Access.WRITE, queue).makesProgress())) {
            return false;
        }
        return run.current.joinQueue(queue, isInterruptible);
    }

    /** Leaves the queue that the running thread joined. If the thread joined none, an interrupt came first. */
    public int resume(long nanos) {
        VmThread self = run.current;
        if (self.queue == null) {
            return INTERRUPTED;
        }
        boolean isTimed = nanos < VirtualTime.CENTURY;
        if (self.granted == null) {
            self.deadline = isTimed ? self.time + Math.max(nanos, 0) : FOR_EVER;
        }
        Effect effect = Effect.of(EventKind.RESUME, isTimed ? Access.WRITE : Access.NONE, self.queue)
                .ordered(MemoryOrder.ACQUIRE).enabledWhen(step -> canResume(self, step, isTimed));
        boolean takesTime = isTimed && self.deadline > self.time;
        if (takesTime) {
            VirtualTime.noteWait(run);
            effect.withDeadline();
        }
        if (self.isWoken) {
            effect.acquires(self.wakeClock).waitsUntil(self.wakeTime);
        } else {
            effect.waitsUntil(self.deadline);
        }
        if (!run.perform(effect)) {
            return TIMED_OUT;
        }
        boolean timesOut = !self.isWoken;
        if (timesOut) {
            self.leaveQueue();
        }
        if (timesOut && takesTime) {
            VirtualTime.noteWake(run);
            VirtualTime.measureHoldUp(run);
        }
        self.queue = null;
        if (timesOut) {
            timedLoops.noteTimeout();
            return TIMED_OUT;
        }
        return self.wasInterrupted ? INTERRUPTED : WOKEN;
    }

    private static Readiness canResume(VmThread thread, Event step, boolean isTimed) {
        step.source = thread.isWoken ? thread.wokenBy : Event.NONE;
        if (!isTimed || thread.awaitsDeadline()) {
            step.access = Access.NONE;
            return Readiness.enabledIf(thread.isWoken);
        }
        step.access = Access.WRITE;
        step.markAttempt(thread.isWoken);
        return thread.isWoken ? Readiness.ENABLED : Readiness.ENABLED_BY_TIMEOUT;
    }

    public void notifyAll(SyncObject queue) {
        Effect effect = notification(queue, Channel.MAX_THREADS).wakes(queue.waiters);
        run.perform(effect);
    }

    /** Wakes the waiter that came first, or else any one: which one is then a choice of the schedule. */
    public void notifyOne(SyncObject queue, boolean inOrder) {
        Effect effect = notification(queue, 1).enabledWhen(step -> {
            step.alternatives = inOrder ? 1 : Math.max(queue.waiters.size(), 1);
            return Readiness.ENABLED;
        });
        if (!queue.waiters.isEmpty()) {
            effect.completedBy(taken -> taken.wakes(List.of(queue.waiters.get(taken.step.choice))));
        }
        run.perform(effect);
    }

    private static Effect notification(SyncObject queue, int mostWoken) {
        Effect effect = Effect.of(EventKind.NOTIFY, Access.WRITE, queue).ordered(MemoryOrder.RELEASE).makesProgress();
        effect.step.expected = mostWoken;
        return effect;
    }

    /** Sets another thread's flag as a volatile write would, and wakes that thread if its wait allows. */
    public void interrupt(Obj thread, boolean isStarted) {
        int flag = VmThread.interruptFlagOf(thread);
        run.requireWatched(thread.addressOf(flag));
        Effect effect = Effect.of(new Event(EventKind.WRITE, Access.EVERYTHING, thread.addressOf(flag), Integer.BYTES))
                .onSlot(thread, flag, 'I', MemoryOrder.SEQ_CST, Effect.OnRace.IGNORE).ordered(MemoryOrder.SEQ_CST)
                .writesSlot(1, null);
        VmThread waiter = thread.peer instanceof VmThread target && target.isInInterruptibleWait() ? target : null;
        if (waiter != null) {
            effect.wakes(List.of(waiter));
        }
        if (isStarted && thread.peer instanceof VmThread target) {
            effect.completedBy(taken -> Permits.giveByInterrupt(target));
        }
        if (!run.perform(effect)) {
            return;
        }
        if (thread.values[flag] == 0 && thread.peer instanceof VmThread target) {
            target.interruptedBy = run.current.lastStep;
        }
        effect.step.before = thread.values[flag];
        effect.step.after = 1;
        run.memory.store(thread, flag, 1, null);
        if (waiter != null) {
            waiter.wasInterrupted = true;
        }
    }

    /**
     * As {@link #interrupt}, within a step on a guard, for a pool's idle worker. If that is not waiting, the interrupt
     * reaches it in its own next step on the guard, so that it races with nothing else.
     */
    public void interruptIdle(Obj thread) {
        VmThread target = (VmThread) thread.peer;
        target.hasInterruptOnGuard = true;
        if (target.isInInterruptibleWait() && target.queue.guard != null) {
            run.perform(Effect.withoutStep().wakes(List.of(target)).makesProgress());
            target.wasInterrupted = true;
            deliverInterruptOnGuard(target);
        }
    }

    void deliverInterruptOnGuard(VmThread thread) {
        if (thread.hasInterruptOnGuard) {
            thread.hasInterruptOnGuard = false;
            run.memory.store(thread.object, VmThread.interruptFlagOf(thread.object), 1, null);
        }
    }

    /** Whether the next wait is to end spuriously. */
    public boolean chooseSpurious() {
        int budget = run.test.semantics().spurious();
        if (budget == 0) {
            return false;
        }
        Effect effect = Effect.of(EventKind.CHOOSE, PseudoObject.SPURIOUS_BUDGET).enabledWhen(step -> {
            step.alternatives = spuriousUsed < budget ? 2 : 1;
            return Readiness.ENABLED;
        });
        effect.completedBy(taken -> {
            if (taken.step.choice != 0) {
                taken.makesProgress();
            }
        });
        if (!run.perform(effect) || effect.step.choice == 0) {
            return false;
        }
        spuriousUsed++;
        return true;
    }
}
