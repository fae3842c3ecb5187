package heddle.vm;

import heddle.wire.Event;
import heddle.wire.Policy;

/** Picks threads once the prefix is used up. There is a subclass for each alternative of {@link Policy}. */
abstract class SchedulingPolicy {
    /** A thread, which outcome its pending step is to have, and how many writes that passes over. */
    record Decision(VmThread thread, int choice, int missed) {
        Decision(VmThread thread, int choice) {
            this(thread, choice, 0);
        }
    }

    private static final int LONG_RUN = 1000;

    final Run run;
    private int lastRunner = Event.NONE;
    private int stepsInARow;

    SchedulingPolicy(Run run) {
        this.run = run;
    }

    static SchedulingPolicy of(Run run) {
        Policy policy = run.test.policy();
        if (policy instanceof Policy.Continue settings) {
            return new ContinuePolicy(run, settings);
        }
        if (policy instanceof Policy.Solo settings) {
            return new SoloPolicy(run, settings);
        }
        if (policy instanceof Policy.Pct settings) {
            return new PctPolicy(run, settings);
        }
        if (policy instanceof Policy.Pos settings) {
            return new PosPolicy(run, settings);
        }
        return new GuidedPolicy(run, (Policy.Guided) policy);
    }

    /** Null if the policy allows no thread that could go on. */
    abstract Decision choose();

    /** The running thread has just been granted this step, by the policy or by the prefix. */
    void onStep(Event step) {
        stepsInARow = step.thread == lastRunner ? stepsInARow + 1 : 1;
        lastRunner = step.thread;
    }

    /** Time has passed, after the end of the prefix. */
    void onExpiry() {
        // Most policies see only the steps that they choose.
    }

    /** The running thread has entered a block of the user's. */
    void onBlock(int block) {
        // Most policies see only steps.
    }

    /** How many writes a thread's pending step is to pass over, where a move of the prefix wants so many. */
    int limitMissed(VmThread thread, int wanted) {
        return wanted;
    }

    /** The running thread has read or written a cell, and has yet to acquire or release. */
    void onCell(Effect effect) {
        // Most policies leave stale reads to the search.
    }

    /** The running thread has taken a step that is a full fence. */
    void onFullFence() {
        // As for cells.
    }

    final boolean hasRunLong() {
        return stepsInARow >= LONG_RUN;
    }
}
