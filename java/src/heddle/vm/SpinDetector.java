package heddle.vm;

import heddle.wire.Event;
import heddle.wire.EventKind;
import heddle.wire.Gap;
import heddle.wire.GapKind;
import java.util.Arrays;
import java.util.Set;

/**
 * Recognises loop iterations that change nothing, so that busy waiting needs no annotation and an endless loop
 * is a proved hang.
 *
 * <p>At a loop's head the frame is sampled, and the thread opens its {@link AccessLog}. If the loop comes round with
 * the same frame, the same locks and no progress, it would only repeat until something that it read changes. Every
 * judgement rests on the thread's own history alone, so it is the same in all equivalent schedules.
 *
 * <p>Take {@code while (!ready) Thread.yield();} with a volatile {@code ready}. At the head the frame is sampled.
 * The iteration logs that {@code ready} was false, and comes back with an equal frame, so it was idle. The thread
 * now stops, or waits until that entry is stale, as {@code Spinning} in src/trace/test.hpp says. With
 * {@code tries++} in the body the frames would differ, and the loop would go on.
 */
final class SpinDetector {
    /** One loop of one frame, and that frame as it was last sampled. */
    static final class Loop {
        private static final int NEVER = -1;

        private final int head;
        /** Another loop of the same frame. */
        private final Loop next;
        /** How many steps the thread had taken when it last passed the head. */
        private int stepCount = NEVER;
        private int iterationsWithoutStep;
        /** The sample is valid for as long as the log has this generation. */
        private long logGeneration;
        private int logStart;
        /** How many events the run had. */
        private int firstEvent;
        private long slept;
        private long[] values;
        private Object[] refs;

        Loop(int head, Loop next) {
            this.head = head;
            this.next = next;
        }
    }

    private static final int FIRST_SAMPLE_WITHOUT_STEP = 16;

    private final Run run;

    SpinDetector(Run run) {
        this.run = run;
    }

    /** Returns whether the running thread goes on into the loop. */
    boolean passHead(Frame frame) {
        VmThread self = run.current;
        if (self.isSpinning) {
            return awaitChange(self);
        }
        run.budget.spendIteration();
        if (frame.isHidden) {
            return true;
        }
        Loop loop = loopAt(frame);
        Set<SyncObject> locks = repeatsSample(self.log, loop, frame) ? self.log.balancedLocksSince(loop.logStart) : null;
        if (locks != null) {
            self.log.markIdleSince(loop.logStart, loop.slept);
            self.log.forEachStoreSince(loop.logStart, run.cells::noteIdleStore);
            // A loop that sleeps under --sleeps order goes on, and Expiries skips its rounds.
            if (self.log.period() == 0) {
                locks.forEach(this::notePolled);
                run.cells.markIdleSince(loop.firstEvent);
                return awaitChange(self);
            }
        }
        boolean hasStepped = loop.stepCount != self.stepCount;
        loop.stepCount = self.stepCount;
        loop.iterationsWithoutStep = hasStepped ? 0 : loop.iterationsWithoutStep + 1;
        if (isSampleDue(loop)) {
            sample(self.log, loop, frame);
        }
        return true;
    }

    /** The idle iterations that are left out hold the lock for a while, which a thread that tries it could see. */
    void checkPolling(SyncObject lock) {
        if (lock.isPolled && lock.isTried) {
            run.addGap(Gap.of(GapKind.POLLED_LOCK_IS_TRIED));
        }
    }

    private void notePolled(SyncObject lock) {
        lock.isPolled = true;
        checkPolling(lock);
    }

    private static Loop loopAt(Frame frame) {
        for (Loop loop = frame.loops; loop != null; loop = loop.next) {
            if (loop.head == frame.pc) {
                return loop;
            }
        }
        frame.loops = new Loop(frame.pc, frame.loops);
        return frame.loops;
    }

    /** A loop that takes no steps is sampled at each power of two, as in Brent's cycle finding. */
    private boolean isSampleDue(Loop loop) {
        int iterations = loop.iterationsWithoutStep;
        if (iterations == 0) {
            return !run.scheduler.isAlone();
        }
        return iterations >= FIRST_SAMPLE_WITHOUT_STEP && Integer.bitCount(iterations) == 1;
    }

    private void sample(AccessLog log, Loop loop, Frame frame) {
        loop.firstEvent = run.trace.events.size();
        loop.logStart = log.open();
        loop.logGeneration = log.generation();
        loop.slept = log.slept();
        loop.values = Arrays.copyOf(frame.values, frame.top);
        loop.refs = Arrays.copyOf(frame.refs, frame.top);
    }

    private static boolean repeatsSample(AccessLog log, Loop loop, Frame frame) {
        return loop.logGeneration == log.generation() && frame.holds(loop.values, loop.refs, loop.values.length);
    }

    /** Returns whether something that the idle iteration read has changed. */
    private boolean awaitChange(VmThread self) {
        boolean isRevived = self.granted != null;
        if (!isRevived && (run.test.semantics().spinningStops() || run.scheduler.isAlone())) {
            run.scheduler.stop(VmThread.Stop.SPIN);
            return false;
        }
        Effect effect = Effect.of(new Event(EventKind.RESUME)).enabledWhen(step -> Readiness.enabledIf(self.log.isStale()));
        boolean hasChanged = run.perform(effect.makesProgress());
        self.isSpinning = !hasChanged;
        return hasChanged;
    }
}
