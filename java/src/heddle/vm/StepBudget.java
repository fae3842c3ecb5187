package heddle.vm;

import heddle.wire.FindingKind;
import heddle.wire.Gap;
import heddle.wire.GapKind;
import heddle.wire.Outcome;

/** Counts what a run spends, and ends the run at a limit. */
final class StepBudget {
    private static final int ITERATIONS_PER_STEP = 4096;
    private static final int STEPS_AFTER_EXIT = 5000;

    private final Run run;
    private int stepsLeft;
    private int iterations;
    private boolean isLimitedByExit;

    StepBudget(Run run) {
        this.run = run;
        stepsLeft = run.test.limits().maxSteps();
    }

    int stepsLeft() {
        return stepsLeft;
    }

    int stepsSpent() {
        return run.test.limits().maxSteps() - stepsLeft;
    }

    long iterationsSpent() {
        return (long) ITERATIONS_PER_STEP * stepsSpent() + iterations;
    }

    void resumeFrom(StepBudget prologue) {
        stepsLeft -= prologue.stepsSpent();
        iterations = prologue.iterations;
    }

    /** Counts a loop's iteration or a call. */
    void spendIteration() {
        iterations++;
        if (iterations < ITERATIONS_PER_STEP) {
            return;
        }
        iterations = 0;
        spendStep();
        if (!run.isInitializer && run.machine.channel.isTimeUp()) {
            throw run.cut(Gap.of(GapKind.RUN_TIMED_OUT));
        }
        if (run.trace.isFull()) {
            throw run.cut(Gap.of(GapKind.EXPRESSION_LIMIT));
        }
    }

    void spendStep() {
        if (stepsLeft == 0) {
            throw endAtLimit();
        }
        stepsLeft--;
    }

    /** Threads that outlive the program's exit get no more steps in a long run than in any other. */
    void spendUnrecordedStep() {
        if (isLimitedByExit) {
            spendStep();
        } else {
            spendIteration();
        }
    }

    /** The program has begun to exit, so the threads that are left get only a few more steps. */
    void limitAfterExit() {
        if (stepsLeft > STEPS_AFTER_EXIT) {
            stepsLeft = STEPS_AFTER_EXIT;
            isLimitedByExit = true;
        }
    }

    private Run.Over endAtLimit() {
        int limit = run.test.limits().maxSteps();
        if (isLimitedByExit) {
            return run.cut(Gap.of(GapKind.BUSY_AFTER_EXIT));
        }
        if (run.looksFor(FindingKind.STEP_LIMIT)) {
            run.report(FindingKind.STEP_LIMIT, "the run took more than " + limit + " steps", run.current.stack());
            return run.end(Outcome.FAILED);
        }
        return run.cut(Gap.of(GapKind.STEP_LIMIT, limit));
    }
}
