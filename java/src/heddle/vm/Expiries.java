package heddle.vm;

import heddle.wire.Access;
import heddle.wire.Event;
import heddle.wire.EventKind;
import heddle.wire.FindingKind;
import heddle.wire.Gap;
import heddle.wire.GapKind;
import heddle.wire.Outcome;
import heddle.wire.Trace;
import java.util.ArrayList;
import java.util.List;

/**
 * How time passes under {@code --sleeps order}. The rules are those of src/runtime/schedule/expiry.hpp. Here only a
 * {@code resume} has a deadline, since the models make any other timed wait in a queue.
 */
final class Expiries {
    private static final int STEPS_BETWEEN_EARLY_EXPIRIES = 1000;
    private static final long LONGEST_EARLY_TIMEOUT = 5_000_000_000L;

    /** The last deadline that has passed, and the step in which it did. */
    long now;
    int last = Event.NONE;
    private final Run run;
    private final List<VmThread> live;
    /** With fewer steps left to the run, a sleep ends even if other threads can go on. */
    private int patience;
    private int firstEarly = Event.NONE;
    private final List<VmThread> overtaken = new ArrayList<>();

    Expiries(Run run) {
        this.run = run;
        live = run.scheduler.live;
        patience = run.budget.stepsLeft() / 2;
    }

    /** Between two steps. Lets the earliest deadline pass if it is time for that. */
    void letTimePass() {
        if (canAnyGoOn()) {
            if (run.budget.stepsLeft() < patience) {
                overtakeBusyThreads();
            }
            return;
        }
        if (nextToExpire(true) == null) {
            return;
        }
        for (VmThread thread : live) {
            if (thread.stop == VmThread.Stop.SPIN || thread.isSpinning) {
                thread.log.forEachIdleSlot(run.cells::orderIfContested);
            }
        }
        if (!isTimeHeldBack() && skipIdleRounds()) {
            beginPhase(nextToExpire(true));
        }
    }

    /** As the run ends. Takes back the failures that an early expiry may have caused. */
    void discountEarlyExpiries() {
        if (firstEarly != Event.NONE && run.trace.failures.removeIf(this::mayBeDueToEarlyExpiry)
                && run.trace.outcome == Outcome.FAILED) {
            run.trace.outcome = Outcome.CUT;
        }
    }

    private boolean canAnyGoOn() {
        if (!run.current.isBlocked()) {
            return true;
        }
        for (VmThread thread : live) {
            if (!thread.isBlocked()) {
                return true;
            }
        }
        return false;
    }

    /** Without heddle, the JVM would have ended by now, or a spinning thread would have gone on. */
    private boolean isTimeHeldBack() {
        boolean keepsJvmAlive = false;
        for (VmThread thread : live) {
            if (thread.stop != null && (thread.stop != VmThread.Stop.SPIN || thread.log.isStale())) {
                return true;
            }
            keepsJvmAlive |= !thread.isDaemon;
        }
        return !keepsJvmAlive;
    }

    /** The blocked thread whose deadline is next, or null. */
    private VmThread nextToExpire(boolean countsIdleSleeps) {
        VmThread first = null;
        for (VmThread thread : live) {
            if (!thread.awaitsDeadline() || !thread.isBlocked() || !countsIdleSleeps && pollsInVain(thread)) {
                continue;
            }
            if (first == null || thread.deadline < first.deadline
                    || thread.deadline == first.deadline && thread.precedes(first)) {
                first = thread;
            }
        }
        return first;
    }

    private static boolean pollsInVain(VmThread thread) {
        return thread.isSpinning && !thread.log.isStale();
    }

    /** Returns false if no deadline is left but those of loops that poll in vain. */
    private boolean skipIdleRounds() {
        VmThread next = nextToExpire(false);
        if (next == null) {
            return false;
        }
        for (VmThread thread : live) {
            if (thread.awaitsDeadline() && thread.isBlocked() && thread.deadline < next.deadline) {
                long period = thread.log.period();
                thread.deadline += (next.deadline - thread.deadline) / period * period;
            }
        }
        return true;
    }

    private void beginPhase(VmThread first) {
        long deadline = first.deadline;
        for (VmThread next = first; next != null && next.deadline == deadline; next = nextToExpire(true)) {
            expire(next);
        }
        for (VmThread thread : live) {
            if (thread.stop == VmThread.Stop.SPIN) {
                revive(thread);
            }
        }
        int stepsLeft = run.budget.stepsLeft();
        patience = firstEarly != Event.NONE ? stepsLeft - STEPS_BETWEEN_EARLY_EXPIRIES : stepsLeft / 2;
    }

    private void expire(VmThread thread) {
        now = Math.max(now, thread.deadline);
        Event expiry = new Event(EventKind.RESUME, Access.NONE, thread.next.address, thread.next.size);
        expiry.kind = EventKind.EXPIRE;
        expiry.site = thread.next.site;
        expiry.before = thread.time;
        expiry.after = now;
        run.scheduler.recordExpiry(thread, expiry);
        last = expiry.id;
        thread.time = now;
        thread.isSpinning = false;
        // Whichever thread comes next, it preempts none.
        thread.yielded = true;
    }

    /** The thread is still at the head of its loop, and takes this step there. */
    private static void revive(VmThread thread) {
        int site = thread.next.site;
        thread.stop = null;
        thread.next = new Event(EventKind.RESUME);
        thread.next.site = site;
        thread.condition = null;
        thread.isSpinning = true;
        thread.yielded = true;
    }

    private void overtakeBusyThreads() {
        patience = run.budget.stepsLeft() - STEPS_BETWEEN_EARLY_EXPIRIES;
        if (isTimeHeldBack() || !skipIdleRounds()) {
            return;
        }
        VmThread next = nextToExpire(true);
        boolean onlySleeps = next.next.size == 0;
        if (!onlySleeps && next.deadline - now > LONGEST_EARLY_TIMEOUT) {
            return;
        }
        run.trace.addGap(Gap.of(GapKind.BUSY_DURING_SLEEP).at(next.next.site));
        if (firstEarly == Event.NONE) {
            firstEarly = run.trace.events.size();
        }
        for (VmThread thread : live) {
            if (!thread.isBlocked() && !overtaken.contains(thread)) {
                overtaken.add(thread);
            }
        }
        beginPhase(next);
    }

    private boolean mayBeDueToEarlyExpiry(Trace.Failure failure) {
        if (failure.kind == FindingKind.DATA_RACE || failure.kind == FindingKind.STEP_LIMIT
                || failure.position <= firstEarly) {
            return false;
        }
        return overtaken.stream()
                .anyMatch(thread -> thread.stop != VmThread.Stop.ENDED || thread.lastStep >= failure.position);
    }
}
