package heddle.vm;

import heddle.wire.EventKind;
import heddle.wire.FindingKind;
import heddle.wire.Test;
import heddle.wire.Trace;

/** Finds a different thread at each of the test's targets. {@code TargetBlock} in src/trace/test.hpp has the rules. */
final class Targets {
    /** In {@code Event.expected} of the first of a thread's two steps at a target. */
    private static final int ARRIVING = 1;

    private final Run run;
    /** A bit for each target, as in every set of targets here. */
    private long allTargets;
    /** During a matching, the thread of each target. */
    private VmThread[] holders;
    private long triedTargets;

    Targets(Run run) {
        this.run = run;
        if (run.looksFor(FindingKind.TARGET)) {
            for (Test.TargetBlock place : run.test.targets()) {
                allTargets |= 1L << place.target();
            }
        }
    }

    static boolean isAboutToArrive(VmThread thread) {
        return thread.next.address == PseudoObject.TARGETS.address() && thread.next.expected == ARRIVING;
    }

    /** Returns whether the running thread has got past the start of this block. */
    boolean pass(int block) {
        if (allTargets == 0) {
            return true;
        }
        long targetsHere = 0;
        int line = 0;
        for (Test.TargetBlock place : run.test.targets()) {
            if (place.block() == block) {
                targetsHere |= 1L << place.target();
                line = place.line();
            }
        }
        if (targetsHere == 0) {
            return true;
        }
        VmThread self = run.current;
        if (self.targets == 0 && !arrive(targetsHere, line)) {
            return false;
        }
        if (!step(line, false)) {
            return false;
        }
        self.targets = 0;
        return true;
    }

    /** Returns false if the thread has to wait, or has completed the set and so failed. */
    private boolean arrive(long targetsHere, int line) {
        if (Long.bitCount(allTargets) > 1 && !step(line, true)) {
            return false;
        }
        run.current.targets = targetsHere;
        if (!hasThreadAtEach()) {
            return true;
        }
        run.current.targets = 0;
        fail(line);
        return false;
    }

    private boolean step(int line, boolean arrives) {
        Effect effect = Effect.of(EventKind.CALL, PseudoObject.TARGETS);
        effect.step.after = line;
        effect.step.expected = arrives ? ARRIVING : 0;
        return run.perform(effect);
    }

    private void fail(int line) {
        int count = Long.bitCount(allTargets);
        String message = count == 1 ? "this line can be reached"
                : "a thread is at each of the " + count + " targets at once";
        Trace.Failure failure = run.report(FindingKind.TARGET, message, run.current.stack());
        failure.line = line;
        run.stopAfter(failure);
    }

    /** A bipartite matching by augmenting paths, since two targets may share a block. */
    private boolean hasThreadAtEach() {
        holders = new VmThread[Long.SIZE];
        long matched = 0;
        for (VmThread thread : run.scheduler.live) {
            triedTargets = 0;
            matched |= augment(thread);
        }
        return matched == allTargets;
    }

    /** Gives the thread a target. Returns the bit of the target that had no thread before, or 0. */
    private long augment(VmThread thread) {
        while ((thread.targets & ~triedTargets) != 0) {
            int target = Long.numberOfTrailingZeros(thread.targets & ~triedTargets);
            triedTargets |= 1L << target;
            long gained = holders[target] == null ? 1L << target : augment(holders[target]);
            if (gained != 0) {
                holders[target] = thread;
                return gained;
            }
        }
        return 0;
    }
}
