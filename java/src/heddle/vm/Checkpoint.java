package heddle.vm;

import heddle.program.Method;
import heddle.wire.Policy;
import heddle.wire.Test;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * The end of the <em>prologue</em>: what the main thread does before it starts a thread or asks for an input. That is the
 * same in every run, and with a library or a test framework it is most of the run. So it is executed once, and runs
 * resume from here.
 *
 * <p>The run that made the checkpoint goes no further. Later runs copy its thread, and {@link PersistentHeap} saves its
 * objects before they are changed.
 */
final class Checkpoint {
    /** Ends the run that has come to the end of its prologue. */
    static final class Reached extends RuntimeException {
        private static final long serialVersionUID = 1;

        private Reached() {
            super(null, null, false, false);
        }
    }

    /** A shorter prologue, in calls and iterations, is as fast to execute as to resume. */
    private static final int SHORTEST_PROLOGUE = 64;
    private static final Set<String> ENDS_PROLOGUE = Set.of("start", "input", "inputArray", "defer", "chooseInvocation",
            "invent");

    private final Run prologue;
    private final Method start;
    /** The monitors and queues that are not as they were when they were made. */
    private final Map<Obj, SyncObject> monitors = new HashMap<>();
    private final Map<Obj, SyncObject> queues = new HashMap<>();

    Checkpoint(Run prologue, Method start) {
        this.prologue = prologue;
        this.start = start;
        for (Obj object : prologue.machine.persistentHeap.touched()) {
            if (hasState(object.monitor)) {
                monitors.put(object, object.monitor);
            }
            if (hasState(object.queue)) {
                queues.put(object, object.queue);
            }
        }
    }

    private static boolean hasState(SyncObject object) {
        return object != null && (object.state != 0 || object.isTried || object.isPolled || object.isPermit || object.parks);
    }

    /** Call in the prologue, before an intrinsic has done anything. */
    static void noteCall(Run run, Method intrinsic) {
        boolean isOfVm = intrinsic.owner.name.equals("heddle/models/Vm") && ENDS_PROLOGUE.contains(intrinsic.name);
        if (!isOfVm && !intrinsic.owner.name.equals("heddle/Heddle")) {
            return;
        }
        run.isInPrologue = false;
        if (run.trace.events.isEmpty() && run.trace.failures.isEmpty() && run.current.inputCount == 0
                && run.budget.iterationsSpent() >= SHORTEST_PROLOGUE && !isObserved(run.trace.covered, run.test)) {
            throw new Reached();
        }
    }

    /** Whether a test has to see the prologue being executed, if that covers these blocks. */
    private static boolean isObserved(BitSet covered, Test test) {
        boolean isObserved = test.recording().explain();
        for (Test.TargetBlock target : test.targets()) {
            isObserved |= covered.get(target.block());
        }
        if (test.policy() instanceof Policy.Guided guided) {
            for (int mark : guided.marks()) {
                isObserved |= covered.get(mark);
            }
            for (Policy.Segment segment : guided.segments()) {
                isObserved |= covered.get(segment.block());
            }
        }
        return isObserved;
    }

    /** Whether the prologue would be another under this test. */
    boolean isOutdatedBy(Test test, Method entry) {
        for (Map.Entry<Long, Boolean> asked : prologue.watchesAsked.entrySet()) {
            if (test.watched().contains(asked.getKey()) != asked.getValue()) {
                return true;
            }
        }
        return entry != start || test.semantics().spurious() != prologue.test.semantics().spurious();
    }

    boolean suits(Test test) {
        return !isObserved(prologue.trace.covered, test) && prologue.budget.stepsSpent() < test.limits().maxSteps();
    }

    /** The run has only just got its main thread. */
    void restore(Run run) {
        run.trace.resumeFrom(prologue.trace);
        run.budget.resumeFrom(prologue.budget);
        run.cacheCalls.resumeFrom(prologue.cacheCalls);
        run.lifetimes.resumeFrom(prologue.lifetimes);
        run.testLifecycle.resumeFrom(prologue.testLifecycle);
        restoreThread(run, prologue.current);
        monitors.forEach((object, saved) -> copy(saved, run.locks.monitorOf(object), run.current));
        queues.forEach((object, saved) -> copy(saved, run.waits.queueOf(object), run.current));
    }

    private static void restoreThread(Run run, VmThread saved) {
        VmThread main = run.current;
        main.frame = saved.frame.copyOfStack();
        main.object = saved.object;
        run.machine.persistentHeap.touch(main.object);
        main.object.peer = main;
        main.nextAddress = saved.nextAddress;
        System.arraycopy(saved.threadsNumbered, 0, main.threadsNumbered, 0, saved.threadsNumbered.length);
        main.time = saved.time;
        main.clockReadings = saved.clockReadings;
        main.yielded = saved.yielded;
        main.initialized.or(saved.initialized);
        main.usable.or(saved.usable);
        main.hasInterruptPermit = saved.hasInterruptPermit;
        main.hiddenParkEpoch = saved.hiddenParkEpoch;
        main.console = saved.console;
        main.consoleDepth = saved.consoleDepth;
        main.guardedHolds = saved.guardedHolds;
    }

    private static void copy(SyncObject saved, SyncObject object, VmThread main) {
        object.state = saved.state;
        object.holds = saved.holds;
        object.owner = saved.owner == null ? null : main;
        object.lastOwner = saved.lastOwner == null ? null : main;
        object.isPermit = saved.isPermit;
        object.isPolled = saved.isPolled;
        object.isTried = saved.isTried;
    }
}
