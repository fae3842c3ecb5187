package heddle.vm;

import heddle.wire.Event;
import heddle.wire.EventKind;

/** Who schedules once the prefix is used up. This one is {@code Policy::standard} of src/trace/test.hpp. */
class Policy {
    record Decision(VmThread thread, int choice) {}

    private static final int LONG_RUN = 1000;

    final Run run;
    private int lastRunner = Event.NONE;
    private int stepsInARow;

    Policy(Run run) {
        this.run = run;
    }

    static Policy of(Run run) {
        return switch (run.test.policy) {
            case STANDARD -> new Policy(run);
            case ALONE -> new Alone(run);
            case PRIORITIES -> new SamplingPolicy(run, false);
            case PARTIAL_ORDER -> new SamplingPolicy(run, true);
            case GUIDED -> new GuidedPolicy(run);
        };
    }

    /** Null if it allows no thread that could go on. */
    Decision choose() {
        VmThread current = run.current;
        boolean canGoOn = readinessIfAwake(current) == VmThread.Readiness.READY;
        boolean givesWay = canGoOn && (current.yielded || hasRunLong());
        VmThread chosen = canGoOn && !givesWay ? current : chooseOther(givesWay);
        return chosen == null ? null : new Decision(chosen, 0);
    }

    /** Giving way goes round the threads in turn, so that two cannot starve a third. */
    private VmThread chooseOther(boolean givesWay) {
        VmThread current = run.current;
        VmThread lowest = null;
        VmThread firstToExpire = null;
        for (VmThread thread : run.scheduler.live) {
            VmThread.Readiness state = readinessIfAwake(thread);
            if (state == VmThread.Readiness.RELUCTANT
                    && (firstToExpire == null || thread.deadline < firstToExpire.deadline)) {
                firstToExpire = thread;
            }
            if (state == VmThread.Readiness.READY && thread != current) {
                if (!givesWay || thread.id > current.id) {
                    return thread;
                }
                lowest = lowest == null ? thread : lowest;
            }
        }
        if (givesWay && firstToExpire != null && (firstToExpire.deadline <= current.time || hasRunLong())) {
            return firstToExpire;
        }
        return lowest != null ? lowest : givesWay ? current : firstToExpire;
    }

    private static VmThread.Readiness readinessIfAwake(VmThread thread) {
        return thread.isAsleep ? VmThread.Readiness.BLOCKED : thread.readiness();
    }

    /** The running thread has just taken this step. */
    void note(Event step) {
        stepsInARow = step.thread == lastRunner ? stepsInARow + 1 : 1;
        lastRunner = step.thread;
    }

    /** The running thread has entered a block of the user's. */
    void enter(int block) {
        // Only guidance cares.
    }

    final boolean hasRunLong() {
        return stepsInARow >= LONG_RUN;
    }

    /** The favourite alone, until it ends, blocks or comes to its n-th read of another thread's write. */
    private static final class Alone extends Policy {
        private int foreignReads;

        Alone(Run run) {
            super(run);
        }

        @Override
        Decision choose() {
            VmThread favourite = run.scheduler.named(run.test.favourite);
            if (favourite == null || favourite.readiness() == VmThread.Readiness.BLOCKED
                    || run.test.depth != 0 && readsForeignWrite(favourite) && ++foreignReads == run.test.depth) {
                return null;
            }
            return new Decision(favourite, 0);
        }

        /** One that is neither its own nor a creator's from before the creation. */
        private boolean readsForeignWrite(VmThread thread) {
            boolean reads = thread.next.intent == EventKind.READ || thread.next.intent == EventKind.UPDATE;
            int ancestor = thread.id;
            for (int i = run.trace.events.size() - 1; reads && i >= 0; i--) {
                Event event = run.trace.events.get(i);
                ancestor = event.kind == EventKind.CREATE && event.other == ancestor ? event.thread : ancestor;
                if ((event.kind == EventKind.WRITE || event.kind == EventKind.UPDATE)
                        && event.address == thread.next.address) {
                    return event.thread != ancestor;
                }
            }
            return false;
        }
    }
}
