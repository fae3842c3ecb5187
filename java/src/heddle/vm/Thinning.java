package heddle.vm;

import heddle.wire.Access;
import heddle.wire.Event;
import heddle.wire.Gap;
import heddle.wire.GapKind;
import heddle.wire.Policy;

/**
 * Lets a long run reach its end with a short trace, by the rules of src/runtime/schedule/thinning.hpp.
 *
 * <p>After each recorded step, the run <em>skips</em> a number of steps that grows with the length of the trace. A skipped
 * step is checked as any other, but has no event and takes no move. The test's policy is not asked, so the moves still
 * decide the whole run.
 */
final class Thinning {
    /** The mean distance between recorded steps doubles after so many events. */
    private static final int EVENTS_PER_DOUBLING = 2048;
    private static final int MAX_DOUBLINGS = 14;

    private final Run run;
    private final ContinuePolicy policy;
    private long stepsToSkip;

    Thinning(Run run) {
        this.run = run;
        policy = new ContinuePolicy(run, Policy.Continue.NONE_ASLEEP);
    }

    /** The thread that takes the next step, if that is to be skipped; or else null. */
    VmThread chooseForSkippedStep() {
        if (stepsToSkip == 0 || run.current.stop != null) {
            return null;
        }
        SchedulingPolicy.Decision decision = policy.choose();
        if (decision != null && canSkipStepOf(decision.thread())) {
            return decision.thread();
        }
        // Otherwise each step would be recorded for as long as the test's policy keeps a new thread waiting.
        return canSkipStepOf(run.current) ? run.current : null;
    }

    private static boolean canSkipStepOf(VmThread thread) {
        return thread.isEnabled() && !needsEvent(thread.next);
    }

    /** A report needs the life of each thread, and a choice needs its move. */
    private static boolean needsEvent(Event step) {
        return switch (step.intent) {
            case START, CREATE, JOIN -> true;
            default -> step.alternatives > 1 || step.access == Access.EVERYTHING || Targets.isAtTarget(step);
        };
    }

    void noteRecorded(Event step) {
        policy.onStep(step);
        int events = run.trace.events.size();
        int doublings = Math.min(events / EVENTS_PER_DOUBLING, MAX_DOUBLINGS);
        // A fixed distance could meet a loop at the same step each time.
        stepsToSkip = doublings == 0 ? 0 : Long.remainderUnsigned(Addresses.mix(events), 2L << doublings);
    }

    /** Ends the run if it has had its share. */
    void noteSkipped(Event step) {
        int limit = run.test.limits().maxUnrecordedSteps();
        if (run.trace.unrecordedSteps >= limit) {
            throw run.cut(Gap.of(GapKind.STEP_LIMIT, limit));
        }
        policy.onStep(step);
        stepsToSkip--;
        run.trace.unrecordedSteps++;
        run.budget.spendUnrecordedStep();
    }
}
