package heddle.vm;

import heddle.wire.Event;
import heddle.wire.Policy;
import java.util.BitSet;

/**
 * The running thread goes on while it can, then the lowest thread that can. Time-outs come last, and a thread that
 * yields or has run very long lets the others go first. A thread in the sleep set is never picked.
 */
final class ContinuePolicy extends SchedulingPolicy {
    private final int[] initiallyAsleep;
    /** By id; null until the prefix has ended. */
    private BitSet asleep;
    private Event lastStep;

    ContinuePolicy(Run run, Policy.Continue settings) {
        super(run);
        initiallyAsleep = settings.asleep();
    }

    @Override
    Decision choose() {
        if (asleep == null) {
            fillSleepSet();
        } else if (!asleep.isEmpty()) {
            wakeConflictingThreads();
        }
        VmThread chosen = chooseThread();
        return chosen == null ? null : new Decision(chosen, 0);
    }

    @Override
    void onStep(Event step) {
        super.onStep(step);
        lastStep = step;
    }

    /** No sleep set outlasts a phase. */
    @Override
    void onExpiry() {
        asleep = new BitSet();
    }

    private void fillSleepSet() {
        asleep = new BitSet();
        for (int id : initiallyAsleep) {
            if (run.scheduler.named(id) != null) {
                asleep.set(id);
            }
        }
    }

    private void wakeConflictingThreads() {
        for (VmThread thread : run.scheduler.live) {
            if (asleep.get(thread.id)) {
                thread.refreshPendingStep();
                asleep.set(thread.id, !lastStep.conflictsWith(thread.next));
            }
        }
    }

    private VmThread chooseThread() {
        VmThread current = run.current;
        if (readinessOf(current) != Readiness.ENABLED) {
            VmThread lowest = firstEnabledAfter(Event.NONE);
            return lowest != null ? lowest : firstToTimeOut();
        }
        return current.yielded || hasRunLong() ? giveWay(current) : current;
    }

    /** Giving way goes round the threads in turn, so that two cannot starve a third. */
    private VmThread giveWay(VmThread current) {
        VmThread higher = firstEnabledAfter(current.id);
        if (higher != null) {
            return higher;
        }
        VmThread expiring = firstToTimeOut();
        if (expiring != null && (expiring.deadline <= current.time || hasRunLong())) {
            return expiring;
        }
        return firstEnabledAfter(Event.NONE);
    }

    private VmThread firstEnabledAfter(int id) {
        for (VmThread thread : run.scheduler.live) {
            if (thread.id > id && readinessOf(thread) == Readiness.ENABLED) {
                return thread;
            }
        }
        return null;
    }

    private VmThread firstToTimeOut() {
        VmThread first = null;
        for (VmThread thread : run.scheduler.live) {
            if (readinessOf(thread) == Readiness.ENABLED_BY_TIMEOUT && (first == null || thread.deadline < first.deadline)) {
                first = thread;
            }
        }
        return first;
    }

    private Readiness readinessOf(VmThread thread) {
        return asleep.get(thread.id) ? Readiness.BLOCKED : thread.readiness();
    }
}
