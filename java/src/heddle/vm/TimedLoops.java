package heddle.vm;

import heddle.wire.EventKind;
import heddle.wire.FindingKind;
import heddle.wire.Outcome;

/**
 * Proves a hang among threads that wait with a time limit, as in {@code while (!done) wait(1000);}. A time-out is always
 * possible, so no such thread is ever blocked, and the {@link SpinDetector} takes its wait for progress.
 *
 * <p>After some time-outs, a thread's stack is copied, and a <em>round</em> begins. The round is idle if the thread times
 * out again with an equal stack, and no thread has changed anything since, but for objects that it made in its own round.
 * An idle round only reads and locks, so it stays idle in any interleaving with other such rounds. If each thread is in
 * one or is blocked for good, the program can do nothing else for ever.
 */
final class TimedLoops {
    /** A thread as it was at a time-out. */
    static final class Round {
        private Frame stack;
        private long firstNewAddress;
        private int holdsGained;
        private int repeats;
    }

    private static final int TIMEOUTS_BEFORE_ROUND = 4;
    /** A lock is known to be tried only after the first try. */
    private static final int REPEATS_FOR_PROOF = 2;

    private final Run run;
    private boolean areWatched;

    TimedLoops(Run run) {
        this.run = run;
    }

    /** Whether some thread may be in a round. Only then do stores and effects matter. */
    boolean areWatched() {
        return areWatched;
    }

    /** The running thread's wait has timed out. Ends the run if it hangs. */
    void noteTimeout() {
        VmThread self = run.current;
        self.timeouts++;
        // Whoever makes the limit on steps a finding gets that one, as the witnesses of release 0.1.0 expect.
        if (self.timeouts < TIMEOUTS_BEFORE_ROUND || !run.looksFor(FindingKind.HANG)
                || run.looksFor(FindingKind.STEP_LIMIT)) {
            return;
        }
        Round round = self.round;
        if (round != null && round.holdsGained == 0 && self.frame.isSameStackAs(round.stack)) {
            round.repeats++;
            if (isProgramStuck()) {
                run.report(FindingKind.HANG, "this loop never ends: its wait keeps timing out, and nothing can change that",
                        self.stack());
                run.scheduler.stop(VmThread.Stop.SPIN);
                throw run.end(Outcome.FAILED);
            }
        } else if (round == null || Integer.bitCount(self.timeouts) == 1) {
            // A loop may have several waits, so a copy lasts until the next power of two, as in Brent's cycle finding.
            beginRound(self);
        }
    }

    /** Call before the slot changes. */
    void noteStore(Obj object, int slot, long value, Object ref) {
        VmThread self = run.current;
        boolean isNew = self.round != null && object.address >= self.round.firstNewAddress
                && object.address < self.nextAddress;
        if (!isNew && (object.values[slot] != value || object.refs[slot] != ref)) {
            endRounds();
        }
    }

    void noteEffect(Effect effect) {
        boolean joinsQueue = effect.step != null && effect.step.intent == EventKind.WAIT && !effect.syncObject.isPermit;
        boolean isStale = effect.step != null && effect.step.missed != 0;
        // Whether a try succeeds depends on where the others are in their rounds.
        boolean isTried = effect.syncObject != null && effect.syncObject.isTried;
        if (effect.isProgress && !joinsQueue || isStale || isTried) {
            endRounds();
        } else if (run.current.round != null) {
            run.current.round.holdsGained += effect.holdsGained;
        }
    }

    private void beginRound(VmThread self) {
        self.round = new Round();
        self.round.stack = self.frame.copyOfStack();
        self.round.firstNewAddress = self.nextAddress;
        areWatched = true;
    }

    private void endRounds() {
        for (VmThread thread : run.scheduler.live) {
            thread.round = null;
        }
        areWatched = false;
    }

    private boolean isProgramStuck() {
        return run.scheduler.live.stream().allMatch(TimedLoops::isStuck)
                && run.scheduler.live.stream().anyMatch(thread -> !thread.isDaemon);
    }

    private static boolean isStuck(VmThread thread) {
        if (thread.stop != null) {
            return thread.stop == VmThread.Stop.SPIN && !thread.log.isStale();
        }
        if (thread.round != null && thread.round.repeats >= REPEATS_FOR_PROOF) {
            return true;
        }
        // A round may let go of the lock that the thread waits for.
        return thread.isWaiting && thread.isBlocked() && !thread.awaitsDeadline() && thread.next.intent != EventKind.LOCK;
    }
}
