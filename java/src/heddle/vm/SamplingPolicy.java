package heddle.vm;

import heddle.wire.Policy;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Picks the thread with the highest of some seeded priorities. A subclass says when those change.
 *
 * <p>A thread that yields or has run long gives way, so no thread falls far behind. In a JVM a background thread does, since
 * it starts late and runs cold code. So a long run with an even seed lets the main thread go first whenever it can, for as
 * many steps as the other runs have.
 */
abstract class SamplingPolicy extends SchedulingPolicy {
    private static final long NOT_DRAWN = 0;
    private static final int INITIAL_THREADS = 8;
    /** In all but one of so many steps, nothing times out while something else can happen. */
    private static final int TIMEOUT_ODDS = 16;
    // A thread's tier is a sum of these, and comes before its priority.
    private static final int NOT_HELD = 1;
    private static final int GOES_FIRST = 2;
    private static final int NOT_EARLY = 4;

    final Policy.Sampling settings;
    final SplittableRandom random;
    /** Null under sequential consistency. */
    private final StaleReads staleReads;
    /** By the thread's index. */
    private long[] priorities = new long[INITIAL_THREADS];
    /** Below every drawn priority, and falling. */
    private long lowestPriority;
    private int choices;

    SamplingPolicy(Run run, Policy.Sampling settings) {
        super(run);
        this.settings = settings;
        random = new SplittableRandom(Addresses.mix(settings.seed()));
        staleReads = run.test.semantics().hasWeakMemory() ? new StaleReads(run, settings.seed()) : null;
    }

    @Override
    final Decision choose() {
        if (run.current.yielded || hasRunLong()) {
            demote(run.current);
        }
        boolean allowsEarlyTimeout = random.nextInt(TIMEOUT_ODDS) == 0;
        choices++;
        VmThread best = null;
        int bestTier = -1;
        for (VmThread thread : run.scheduler.live) {
            Readiness readiness = thread.readiness();
            if (readiness == Readiness.BLOCKED) {
                continue;
            }
            boolean isEarly = readiness == Readiness.ENABLED_BY_TIMEOUT && !allowsEarlyTimeout;
            int tier = (isEarly ? 0 : NOT_EARLY) + (goesFirst(thread) ? GOES_FIRST : 0) + (isHeld(thread) ? 0 : NOT_HELD);
            if (tier > bestTier || tier == bestTier && priorityOf(thread) > priorityOf(best)) {
                best = thread;
                bestTier = tier;
            }
        }
        if (best == null) {
            return null;
        }
        return new Decision(best, random.nextInt(best.next.alternatives), staleReads == null ? 0 : staleReads.draw(best));
    }

    @Override
    final int limitMissed(VmThread thread, int wanted) {
        return staleReads == null ? wanted : staleReads.limit(thread, wanted);
    }

    @Override
    final void onCell(Effect effect) {
        if (staleReads != null) {
            staleReads.noteStep(effect);
        }
    }

    @Override
    final void onFullFence() {
        if (staleReads != null) {
            staleReads.noteFullFence();
        }
    }

    /** Gives a thread the lowest priority. */
    final void demote(VmThread thread) {
        lowestPriority--;
        setPriority(thread, lowestPriority);
    }

    /** The thread gets a new priority when that is next needed. */
    final void redraw(VmThread thread) {
        setPriority(thread, NOT_DRAWN);
    }

    private boolean goesFirst(VmThread thread) {
        boolean isLong = run.test.limits().maxUnrecordedSteps() != 0;
        return isLong && thread.id == VmThread.MAIN && settings.seed() % 2 == 0
                && run.trace.events.size() + run.trace.unrecordedSteps < run.test.limits().maxSteps();
    }

    private boolean isHeld(VmThread thread) {
        boolean haveLapsed = choices > 2L * settings.expectedSteps();
        if (haveLapsed) {
            return false;
        }
        for (int site : settings.holds()) {
            if (site == thread.next.site) {
                return true;
            }
        }
        return false;
    }

    private long priorityOf(VmThread thread) {
        if (thread.index >= priorities.length || priorities[thread.index] == NOT_DRAWN) {
            setPriority(thread, random.nextLong(1, Long.MAX_VALUE));
        }
        return priorities[thread.index];
    }

    private void setPriority(VmThread thread, long priority) {
        if (thread.index >= priorities.length) {
            priorities = Arrays.copyOf(priorities, 2 * thread.index);
        }
        priorities[thread.index] = priority;
    }
}
