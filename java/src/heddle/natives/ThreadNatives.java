package heddle.natives;

import heddle.program.Method;
import heddle.vm.Call;
import heddle.vm.Exceptions;
import heddle.vm.Intrinsic;
import heddle.vm.Obj;
import heddle.vm.Permits;
import heddle.vm.Run;
import heddle.vm.VmThread;
import heddle.wire.AssumptionKind;
import heddle.wire.FindingKind;
import heddle.wire.Op;

/** The threads of {@code models.Vm}. */
final class ThreadNatives {
    /** Room for the numbers of the threads that one thread makes. */
    private static final int NUMBERS_PER_THREAD = 10_000;
    /** With two, a program that sizes its pools is concurrent. */
    private static final int PROCESSORS = 2;

    private ThreadNatives() {}

    static Intrinsic find(String name) {
        return switch (name) {
            case "currentThread" -> call -> call.give(current(call.run));
            case "start" -> call -> call.run.lifetimes.start(call.object(0), call.concretized(1) != 0);
            case "isStartContested" -> call -> call.give(call.run.lifetimes.isStartContested(call.object(0)));
            case "noteSecondStart" -> call -> call.run.lifetimes.noteSecondStart(call.object(0));
            case "isKnown" -> call -> call.give(call.object(0).peer != null);
            case "join" -> call -> call.run.lifetimes.join(threadOf(call));
            case "tryJoin" -> call -> call.give(call.run.lifetimes.tryJoin(threadOf(call), call.raw(1)));
            case "stateOf" -> call -> call.give(call.run.lifetimes.stateOf(threadOf(call)));
            case "countThreads" -> call -> call.give(call.run.lifetimes.count(call.rawInt(0)));
            case "noteVirtualThread" -> call -> call.run.trace.addAssumption(AssumptionKind.CARRIERS_SUFFICE);
            case "exit" -> ThreadNatives::exit;
            case "uncaught" -> call -> Exceptions.fail(call.run, call.object(0));
            case "nextThreadNumber" -> ThreadNatives::nextThreadNumber;
            case "interrupt" -> call -> call.run.waits.interrupt(call.object(0), call.rawBoolean(1));
            case "givePermitByInterrupt" -> call -> Permits.giveByInterrupt(call.run.current);
            case "isWatched" -> call -> call.give(call.run.watches(addressOfField(call)));
            case "requireWatched" -> call -> call.run.requireWatched(addressOfField(call));
            case "readFlag" -> ThreadNatives::readFlag;
            case "writeFlag" -> call -> call.run.memory.writeInterruptFlag(call.object(0), call.raw(1));
            default -> null;
        };
    }

    private static VmThread threadOf(Call call) {
        return (VmThread) call.object(0).peer;
    }

    private static void exit(Call call) {
        if (call.run.looksFor(FindingKind.EXIT_STATUS)) {
            // The branch makes the search try both a status of zero and another.
            call.run.symbols.check(Op.EQ, Integer.SIZE, call.raw(0), call.ref(0), 0, null);
        }
        call.run.testLifecycle.noteExitByProgram();
        call.run.lifetimes.exit(call.rawInt(0));
    }

    private static void nextThreadNumber(Call call) {
        VmThread self = call.run.current;
        int series = call.rawInt(0);
        self.noteProgress();
        call.give((long) NUMBERS_PER_THREAD * self.id + self.threadsNumbered[series]);
        self.threadsNumbered[series]++;
    }

    private static Obj current(Run run) {
        VmThread self = run.current;
        if (self.object == null) {
            self.object = run.allocate(run.machine.classes.named("java/lang/Thread"));
            self.object.peer = self;
        }
        return self.object;
    }

    private static long addressOfField(Call call) {
        return call.object(0).addressOf(call.object(0).slotOf(call.text(1)));
    }

    private static void readFlag(Call call) {
        call.run.memory.readInterruptFlag(call.object(0));
        call.giveRead();
    }

    /** In a JVM, its own threads have taken the low ids. The JDK only tells threads apart by them. */
    static void giveId(Call call) {
        if (!call.run.current.frame.method.owner.isJdkCode()) {
            call.run.trace.addAssumption(AssumptionKind.ONE_SET_OF_IDS);
        }
        call.passTo(call.method);
    }

    static void countProcessors(Call call) {
        Method caller = call.run.current.frame.method;
        boolean sizesPool = caller.owner.name.equals("java/util/concurrent/Executors")
                || caller.owner.name.equals("java/util/concurrent/ForkJoinPool");
        if (caller.owner.isJdkCode() && !sizesPool) {
            // The rest of the JDK only decides how long to spin, and how finely to divide its tables.
            call.give(1);
            return;
        }
        call.run.trace.addAssumption(AssumptionKind.PROCESSOR_COUNT, PROCESSORS);
        // The common pool leaves one processor to its callers.
        call.give(sizesPool && caller.key.equals("<init>(B)V") ? PROCESSORS + 1 : PROCESSORS);
    }

    /** As with two processors, {@code CompletableFuture} starts a thread for each task, which makes for fewer steps. */
    static void commonPoolParallelism(Call call) {
        if (call.run.current.frame.method.owner.name.equals("java/util/concurrent/CompletableFuture")) {
            call.give(1);
        } else {
            call.passTo(call.method);
        }
    }
}
