package heddle.vm;

import heddle.program.Instruction;
import heddle.wire.Event;
import heddle.wire.EventKind;
import heddle.wire.FindingKind;
import heddle.wire.Test;
import heddle.wire.Trace;
import org.objectweb.asm.Opcodes;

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

    static boolean isAtTarget(Event step) {
        return step.address == PseudoObject.TARGETS.address();
    }

    static boolean isAboutToArrive(VmThread thread) {
        return isAtTarget(thread.next) && thread.next.expected == ARRIVING;
    }

    boolean areSet() {
        return allTargets != 0;
    }

    /** The frame is at the start of a block. */
    void enter(Frame frame, int block) {
        frame.block = block;
        frame.targetsAhead = 0;
        for (Test.TargetBlock place : run.test.targets()) {
            if (place.block() == block) {
                frame.targetsAhead |= 1L << place.target();
            }
        }
    }

    /** Whether the thread has entered a target's block, and has other lines to get through first. */
    boolean isOnItsWay(VmThread thread) {
        if (thread.targets != 0) {
            return false;
        }
        for (Frame frame = thread.frame; frame != null; frame = frame.caller) {
            if (frame.targetsAhead != 0 && targetsOnLine(frame) == 0) {
                return true;
            }
        }
        return false;
    }

    /**
     * Returns whether the running thread can execute its instruction. A thread is at a target only once it comes to
     * the line, since the lines before that in the block can throw, exit or block.
     */
    boolean pass(Frame frame) {
        Instruction instruction = frame.instruction();
        if (frame.targetsAhead == 0 || instruction.opcode == Opcodes.NOP) {
            return true;
        }
        long targetsHere = targetsOnLine(frame);
        if (targetsHere == 0) {
            return true;
        }
        VmThread self = run.current;
        if (self.targets == 0 && !arrive(frame, targetsHere)) {
            return false;
        }
        if (!step(frame, false)) {
            return false;
        }
        self.targets = 0;
        frame.targetsAhead &= ~targetsHere;
        return true;
    }

    private long targetsOnLine(Frame frame) {
        long targetsHere = 0;
        for (Test.TargetBlock place : run.test.targets()) {
            if (place.line() == frame.instruction().line) {
                targetsHere |= 1L << place.target();
            }
        }
        return targetsHere & frame.targetsAhead;
    }

    /** Returns false if the thread has to wait, or has completed the set and so failed. */
    private boolean arrive(Frame frame, long targetsHere) {
        if (Long.bitCount(allTargets) > 1 && !step(frame, true)) {
            return false;
        }
        run.current.targets = targetsHere;
        if (!hasThreadAtEach()) {
            return true;
        }
        run.current.targets = 0;
        fail(frame.instruction().line);
        return false;
    }

    private boolean step(Frame frame, boolean arrives) {
        Effect effect = Effect.of(EventKind.CALL, PseudoObject.TARGETS);
        Event step = effect.step;
        step.after = frame.instruction().line;
        step.expected = arrives ? ARRIVING : 0;
        boolean isTaken = run.perform(effect);
        step.site = frame.block;
        return isTaken;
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
