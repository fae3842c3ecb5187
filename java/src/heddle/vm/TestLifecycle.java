package heddle.vm;

import heddle.program.NotFollowed;
import heddle.wire.Gap;
import heddle.wire.GapKind;
import heddle.wire.Trace.TestProgress;
import java.util.Map;

/** Follows a JUnit test from its start to its result. The main thread runs the test. */
public final class TestLifecycle {
    private final Run run;
    private long methodStart;
    /** What the program could still reach when the current repetition began. Null if that is not known. */
    private Map<Obj, ReachableState.Contents> stateBeforeRepetition;

    TestLifecycle(Run run) {
        this.run = run;
    }

    boolean hasStarted() {
        return run.trace.test != TestProgress.NOT_STARTED;
    }

    public void start() {
        run.trace.test = TestProgress.STARTED;
    }

    /** Like JUnit's launcher, the program then exits, whatever threads are left. */
    public void pass() {
        run.trace.test = TestProgress.PASSED;
        run.lifetimes.exit(0);
    }

    public void skip() {
        run.trace.test = TestProgress.SKIPPED;
        run.trace.addGap(Gap.of(GapKind.TEST_SKIPPED));
        run.lifetimes.exit(0);
    }

    /** The main thread may go on and pass, but the exit could have come first. */
    public void noteExitByProgram() {
        if (hasStarted()) {
            run.trace.addGap(Gap.of(GapKind.TEST_RESULT_UNSEEN));
        }
    }

    public void startTimer() {
        methodStart = run.current.time;
    }

    /** JUnit would have interrupted the test at its limit, and that is not modelled. */
    public void checkTimer(long limitNanos) {
        if (run.current.time - methodStart > limitNanos) {
            run.addGap(NotFollowed.operation("a test that runs past its time limit").gap);
        }
    }

    /**
     * Whether the next repetition could do something that the last could not. It cannot if it starts as the last did,
     * and leaving it out saves multiplying the executions. It may have to wait.
     */
    public boolean needsRepetition() {
        VmThread self = run.current;
        boolean isAtRest = run.scheduler.isAlone() && !self.hasInterruptPermit;
        if (isAtRest && !run.memory.settleAll()) {
            return true;
        }
        Map<Obj, ReachableState.Contents> state = isAtRest ? ReachableState.of(run) : null;
        boolean isRepeat = state != null && state.equals(stateBeforeRepetition);
        stateBeforeRepetition = state;
        return !isRepeat;
    }
}
