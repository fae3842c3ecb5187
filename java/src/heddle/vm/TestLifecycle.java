package heddle.vm;

import heddle.wire.FindingKind;
import heddle.wire.Gap;
import heddle.wire.GapKind;
import heddle.wire.Trace.TestProgress;
import java.util.Map;

/**
 * Follows a JUnit test from its start to its result. The main thread runs the test.
 *
 * <p>A test runs by itself, but three kinds of failure may be due to just that: one in a class that orders its tests, one in
 * the class's tear-down, and one in a later invocation of a parameterised test. Such a failure is not reported. An address
 * joins the watch set, and from the next run on the earlier tests or invocations run too, or all of them.
 */
public final class TestLifecycle {
    /** What one repetition of a test leaves to the next, and how often the program has used time so far. */
    private record StateAtRest(Map<Obj, ReachableState.Contents> objects, int clockReadings, int waits) {
        /** A reading from before a repetition may be a deadline, which each wait brings nearer. */
        boolean repeats(StateAtRest earlier) {
            boolean mayNearDeadline = earlier.clockReadings > 0 && clockReadings > earlier.clockReadings
                    && waits > earlier.waits;
            return !mayNearDeadline && objects.equals(earlier.objects);
        }
    }

    private final Run run;
    private boolean isOrdered;
    private boolean isInTearDown;
    private boolean hasLeftOutInvocation;
    private int clockReadings;
    private int waits;

    TestLifecycle(Run run) {
        this.run = run;
    }

    void resumeFrom(TestLifecycle prologue) {
        isOrdered = prologue.isOrdered;
        isInTearDown = prologue.isInTearDown;
        clockReadings = prologue.clockReadings;
        waits = prologue.waits;
    }

    boolean hasStarted() {
        return run.trace.test != TestProgress.NOT_STARTED;
    }

    public void start() {
        run.trace.test = TestProgress.STARTED;
    }

    public void noteOrder() {
        isOrdered = true;
    }

    public void noteInvocationIsLeftOut() {
        hasLeftOutInvocation = true;
    }

    /** Only the tear-down of the test's class is left. */
    public void noteTestIsOver() {
        isInTearDown = true;
    }

    /** No other test would make a race go away. */
    void beforeFailure(FindingKind kind) {
        if (kind == FindingKind.DATA_RACE || kind == FindingKind.TARGET) {
            return;
        }
        if (isInTearDown && run.current.id == VmThread.MAIN) {
            run.requireWatchedInSearch(PseudoObject.ALL_TESTS.address());
        } else if (isOrdered) {
            run.requireWatchedInSearch(PseudoObject.EARLIER_TESTS.address());
        } else if (hasLeftOutInvocation) {
            run.requireWatchedInSearch(PseudoObject.EARLIER_INVOCATIONS.address());
        }
    }

    /** JUnit's own readings do not count, nor those with which the JDK times a wait. */
    void noteClockReading() {
        Frame reader = run.current.frame.caller;
        if (!hasStarted() || reader == null || reader.method.owner.name.startsWith("java/util/concurrent/")) {
            return;
        }
        while (reader != null && !reader.isInUserCode()) {
            reader = reader.caller;
        }
        if (reader != null) {
            clockReadings++;
        }
    }

    void noteWait() {
        waits++;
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

    /** For a failure that JUnit itself has made, such as a time-out. It is shown where the other exception was made. */
    public void fail(Obj message, Obj withLine) {
        int[] stack = withLine != null ? Exceptions.sitesOf(withLine) : new int[] {run.machine.testSite};
        run.fail(FindingKind.TEST_FAILURE, message != null ? run.machine.strings.read(message) : "a test failed", stack);
    }

    /**
     * An object that holds what the program can still reach, or null if it has threads left. A repetition that starts as
     * the last did can do nothing new, and leaving it out saves multiplying the executions. It may have to wait.
     */
    public Obj stateAtRest() {
        if (!run.scheduler.isAlone() || run.current.hasInterruptPermit || !run.memory.settleAll()) {
            return null;
        }
        Obj holder = run.allocate(run.machine.classes.named("java/lang/Object"));
        holder.peer = new StateAtRest(ReachableState.of(run), clockReadings, waits);
        return holder;
    }

    /** Of two results of {@link #stateAtRest}. */
    public static boolean repeats(Obj state, Obj earlier) {
        return state != null && earlier != null && ((StateAtRest) state.peer).repeats((StateAtRest) earlier.peer);
    }
}
