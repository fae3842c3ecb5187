package heddle.vm;

import heddle.wire.Event;
import heddle.wire.Test;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Seeded priorities: PCT (Burckhardt et al., ASPLOS 2010) or partial-order sampling (Yuan et al., CAV 2018). */
final class SamplingPolicy extends Policy {
    private final boolean followsConflicts;
    private final SplittableRandom random;
    /** By rank; 0 until drawn. */
    private long[] priorities = new long[8];
    /** Below every drawn priority, and falling. */
    private long lowest;
    private int choices;

    SamplingPolicy(Run run, boolean followsConflicts) {
        super(run);
        this.followsConflicts = followsConflicts;
        random = new SplittableRandom(Machine.mix(run.test.seed));
    }

    @Override
    Decision choose() {
        if (run.current.yielded || hasRunLong()) {
            set(run.current, --lowest);
        }
        // In most steps nothing times out while something else can happen.
        boolean isPatient = random.nextInt(16) != 0;
        VmThread best = null;
        int bestClass = -1;
        choices++;
        for (VmThread thread : run.scheduler.live) {
            VmThread.Readiness state = thread.readiness();
            int ownClass = (!isPatient || state == VmThread.Readiness.READY ? 2 : 0) + (isHeld(thread) ? 0 : 1);
            if (state != VmThread.Readiness.BLOCKED
                    && (ownClass == bestClass ? priorityOf(thread) > priorityOf(best) : ownClass > bestClass)) {
                best = thread;
                bestClass = ownClass;
            }
        }
        return best == null ? null : new Decision(best, random.nextInt(best.next.alternatives));
    }

    /** The guidance lists sites where threads wait while any other can go on. The holds lapse after a while. */
    private boolean isHeld(VmThread thread) {
        if (run.test.policy != Test.Policy.GUIDED && choices <= 2L * run.test.expectedSteps) {
            for (int site : run.test.guidance) {
                if (site == thread.next.site) {
                    return true;
                }
            }
        }
        return false;
    }

    @Override
    void note(Event step) {
        super.note(step);
        if (followsConflicts) {
            for (VmThread thread : run.scheduler.live) {
                if (thread == run.current || step.conflictsWith(thread.next)) {
                    set(thread, 0);
                }
            }
        } else if (random.nextInt(Math.max(run.test.expectedSteps, 1)) < run.test.depth) {
            set(run.current, --lowest);
        }
    }

    private long priorityOf(VmThread thread) {
        if (thread.rank >= priorities.length || priorities[thread.rank] == 0) {
            set(thread, random.nextLong(1, Long.MAX_VALUE));
        }
        return priorities[thread.rank];
    }

    private void set(VmThread thread, long priority) {
        if (thread.rank >= priorities.length) {
            priorities = Arrays.copyOf(priorities, 2 * thread.rank);
        }
        priorities[thread.rank] = priority;
    }
}
