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

    /** Never returns. */
    void conclude() {
        if (find(thread -> thread.readiness() != VmThread.Readiness.BLOCKED) != null) {
            run.end(Outcome.ASLEEP);
        }
        if (find(thread -> spins(thread) && thread.journal.isStale()) != null) {
            run.end(Outcome.REDUNDANT);
        }
        endIfStopped(VmThread.Stop.FAILURE, Outcome.FAILED);
        endIfStopped(VmThread.Stop.ASSUMPTION, Outcome.DISCARDED);
        endIfStopped(VmThread.Stop.EXIT, Outcome.EXITED);
        if (find(thread -> !thread.isDaemon) == null) {
            run.end(Outcome.EXITED);
        }
        VmThread spinner = find(Ending::spins);
        if (spinner != null) {
            failFor(spinner, FindingKind.HANG, "this loop never ends: its state repeats, and nothing can change it");
        }
        // A thread that only joins is a bystander.
        VmThread culprit = find(thread -> thread.next.intent != EventKind.JOIN && !thread.isDaemon);
        culprit = culprit != null ? culprit : live.get(0);
        String what = switch (culprit.next.intent) {
            case LOCK -> "for a lock";
            case JOIN -> "for a thread to end";
            default -> "to be woken";
        };
        failFor(culprit, FindingKind.DEADLOCK, "no thread can go on; this one waits " + what);
    }

    void listPendingThreads() {
        boolean needsStacks = run.test.explain || run.trace.outcome == Outcome.FAILED;
        for (VmThread thread : live) {
            // A step that is in the trace already is not pending.
            boolean wasRunning = thread.stop == null && !thread.isWaiting;
            Trace.State state = spins(thread) ? Trace.State.SPINNING
                    : thread.stop != null || wasRunning ? Trace.State.STOPPED
                    : thread.readiness() == VmThread.Readiness.BLOCKED ? Trace.State.BLOCKED : Trace.State.ENABLED;
            Event next = wasRunning ? new Event(EventKind.START) : thread.next;
            next.site = wasRunning ? thread.userSite() : next.site;
            next.thread = thread.id;
            next.ordinal = thread.eventCount;
            run.trace.pending.add(new Trace.Pending(next, state,
                    state == Trace.State.BLOCKED ? blockerOf(thread) : Event.NONE,
                    needsStacks && !wasRunning ? thread.stack() : new int[0]));
        }
    }

    static int blockerOf(VmThread thread) {
        if (thread.next.intent == EventKind.JOIN) {
            return thread.next.other;
        }
        boolean wantsLock = thread.next.intent == EventKind.LOCK && thread.wantedLock.owner != null;
        return wantsLock ? thread.wantedLock.owner.id : Event.NONE;
    }

    private static boolean spins(VmThread thread) {
        return thread.stop == VmThread.Stop.SPIN || thread.stop == null && thread.isSpinning;
    }

    private VmThread find(Predicate<VmThread> test) {
        for (VmThread thread : live) {
            if (test.test(thread)) {
                return thread;
            }
        }
        return null;
    }

    private void endIfStopped(VmThread.Stop why, Outcome outcome) {
        if (find(thread -> thread.stop == why) != null) {
            run.end(outcome);
        }
    }

    private void failFor(VmThread thread, FindingKind kind, String message) {
        run.current = thread;
        run.report(kind, message, thread.stack());
        run.end(Outcome.FAILED);
    }
}
