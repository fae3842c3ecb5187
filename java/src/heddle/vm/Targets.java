package heddle.vm;

import heddle.wire.Access;
import heddle.wire.Event;
import heddle.wire.EventKind;
import heddle.wire.FindingKind;
import heddle.wire.Test;
import heddle.wire.Trace;

/** Finds a different thread at each of the test's targets. {@code TargetBlock} in src/trace/test.hpp has the rules. */
final class Targets {
    private final Run run;
    /** A bit for each target. */
    private long all;
    private VmThread[] holders;
    private long tried;

    Targets(Run run) {
        this.run = run;
        for (Test.TargetBlock place : run.test.targets) {
            all |= run.test.looksFor(FindingKind.TARGET) ? 1L << place.target() : 0;
        }
    }

    static boolean isAboutToArrive(VmThread thread) {
        return thread.next.address == Run.Pseudo.TARGETS.address() && thread.next.expected == 1;
    }

    /** Returns whether the running thread has got past the start of this block. */
    boolean pass(int block) {
        long here = 0;
        int line = 0;
        for (Test.TargetBlock place : run.test.targets) {
            here |= place.block() == block ? 1L << place.target() : 0;
            line = place.block() == block ? place.line() : line;
        }
        if ((here & all) == 0) {
            return true;
        }
        VmThread self = run.current;
        if (self.targets == 0) {
            if (Long.bitCount(all) > 1 && !step(line, true)) {
                return false;
            }
            self.targets = here;
            if (isEachTaken()) {
                self.targets = 0;
                fail(line);
                return false;
            }
        }
        if (!step(line, false)) {
            return false;
        }
        self.targets = 0;
        return true;
    }

    private boolean step(int line, boolean arrives) {
        Event step = new Event(EventKind.CALL, Access.WRITE, Run.Pseudo.TARGETS.address(), 1);
        step.after = line;
        step.expected = arrives ? 1 : 0;
        return run.scheduler.take(step, null) != null;
    }

    private void fail(int line) {
        Trace.Failure failure = run.report(FindingKind.TARGET, Long.bitCount(all) == 1 ? "this line can be reached"
                : "a thread is at each of the " + Long.bitCount(all) + " targets at once", run.current.stack());
        failure.line = line;
        run.stopAfter(failure);
    }

    /** Gives each target a thread of its own, by augmenting paths: two targets may share a block. */
    private boolean isEachTaken() {
        holders = new VmThread[Long.SIZE];
        long matched = 0;
        for (VmThread thread : run.scheduler.live) {
            tried = 0;
            matched |= place(thread);
        }
        return matched == all;
    }

    /** Returns the target that had no thread before, if any. */
    private long place(VmThread thread) {
        while ((thread.targets & ~tried) != 0) {
            int target = Long.numberOfTrailingZeros(thread.targets & ~tried);
            tried |= 1L << target;
            long gained = holders[target] == null ? 1L << target : place(holders[target]);
            if (gained != 0) {
                holders[target] = thread;
                return gained;
            }
        }
        return 0;
    }
}
