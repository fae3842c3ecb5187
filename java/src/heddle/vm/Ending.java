package heddle.vm;

import heddle.wire.Event;
import heddle.wire.EventKind;
import heddle.wire.FindingKind;
import heddle.wire.Outcome;
import heddle.wire.Trace;
import java.util.List;
import java.util.function.Predicate;

/** Says how a run ended in which the policy chose no thread, and what each thread was doing. */
final class Ending {
    private final Run run;
    private final List<VmThread> live;

    Ending(Run run) {
        this.run = run;
        live = run.scheduler.live;
    }

    /** Also reports a hang or a deadlock. */
    Outcome conclude() {
        if (any(thread -> !thread.isBlocked())) {
            return Outcome.ASLEEP;
        }
        if (any(thread -> spins(thread) && thread.log.isStale())) {
            return Outcome.REDUNDANT;
        }
        if (anyStoppedBy(VmThread.Stop.FAILURE)) {
            return Outcome.FAILED;
        }
        if (anyStoppedBy(VmThread.Stop.ASSUMPTION)) {
            return Outcome.DISCARDED;
        }
        if (anyStoppedBy(VmThread.Stop.EXIT) || !any(thread -> !thread.isDaemon)) {
            return Outcome.EXITED;
        }
        VmThread spinner = find(Ending::spins);
        if (spinner != null) {
            report(spinner, FindingKind.HANG, "this loop never ends: its state repeats, and nothing can change it");
        } else {
            reportDeadlock();
        }
        return Outcome.FAILED;
    }

    private void reportDeadlock() {
        // A thread that only joins is a bystander.
        VmThread waiter = find(thread -> thread.next.intent != EventKind.JOIN && !thread.isDaemon);
        if (waiter == null) {
            waiter = live.get(0);
        }
        String what = switch (waiter.next.intent) {
            case LOCK -> "for a lock";
            case JOIN -> "for a thread to end";
            default -> "to be woken";
        };
        report(waiter, FindingKind.DEADLOCK, "no thread can go on; this one waits " + what);
    }

    private void report(VmThread thread, FindingKind kind, String message) {
        run.current = thread;
        run.report(kind, message, thread.stack());
    }

    void listPendingThreads() {
        run.locks.privateMonitors.turnOnIfWorthIt();
        boolean needsStacks = run.test.recording().explain() || run.trace.outcome == Outcome.FAILED;
        for (VmThread thread : live) {
            Trace.State state = stateOf(thread);
            Event next = thread.next;
            if (wasRunning(thread)) {
                // Its last step is in the trace already, and so is not pending.
                next = new Event(EventKind.START);
                next.site = thread.userSite();
            }
            next.thread = thread.id;
            next.ordinal = thread.eventCount;
            int blocker = state == Trace.State.BLOCKED ? thread.blocker() : Event.NONE;
            int[] stack = needsStacks && !wasRunning(thread) ? thread.stack() : new int[0];
            run.trace.pending.add(new Trace.Pending(next, state, blocker, stack));
            if (run.explanations != null && state == Trace.State.BLOCKED && next.intent == EventKind.LOCK) {
                listWantedLock(thread.nextEffect);
            } else if (run.explanations != null && next.expected == Guards.ON_SYNCHRONISER && thread.stop == null) {
                run.explanations.list(thread.nextEffect);
            }
        }
    }

    private void listWantedLock(Effect acquisition) {
        SyncObject lock = acquisition.syncObject;
        run.explanations.list(acquisition);
        if (lock.owner != null) {
            run.trace.heldLocks.add(new Trace.HeldLock(lock.address, lock.owner.id, lock.takenAt));
        }
    }

    private static Trace.State stateOf(VmThread thread) {
        if (spins(thread)) {
            return Trace.State.SPINNING;
        }
        if (thread.stop != null || wasRunning(thread)) {
            return Trace.State.STOPPED;
        }
        return thread.isBlocked() ? Trace.State.BLOCKED : Trace.State.ENABLED;
    }

    private static boolean wasRunning(VmThread thread) {
        return thread.stop == null && !thread.isWaiting;
    }

    private static boolean spins(VmThread thread) {
        return thread.stop == VmThread.Stop.SPIN || thread.stop == null && thread.isSpinning;
    }

    private boolean anyStoppedBy(VmThread.Stop why) {
        return any(thread -> thread.stop == why);
    }

    private boolean any(Predicate<VmThread> test) {
        return find(test) != null;
    }

    private VmThread find(Predicate<VmThread> test) {
        for (VmThread thread : live) {
            if (test.test(thread)) {
                return thread;
            }
        }
        return null;
    }
}
