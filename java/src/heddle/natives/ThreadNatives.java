package heddle.natives;

import heddle.vm.Call;
import heddle.vm.Exceptions;
import heddle.vm.Intrinsic;
import heddle.vm.Memory;
import heddle.vm.Obj;
import heddle.vm.Run;
import heddle.vm.VmThread;
import heddle.wire.FindingKind;
import heddle.wire.MemoryOrder;
import heddle.wire.Op;

/** The threads of {@code models.Vm}. */
final class ThreadNatives {
    /** Room for the numbers of the threads that one thread makes. */
    private static final int NAMES_PER_THREAD = 10_000;

    private ThreadNatives() {}

    static Intrinsic find(String name) {
        return switch (name) {
            case "currentThread" -> call -> call.give(current(call.run));
            case "start" -> call -> call.run.lifetimes.start(call.object(0), call.pinned(1) != 0);
            case "isKnown" -> call -> call.give(call.object(0).peer != null);
            case "join" -> call -> call.run.lifetimes.join((VmThread) call.object(0).peer);
            case "tryJoin" -> call -> call.give(call.run.lifetimes.tryJoin((VmThread) call.object(0).peer, call.raw(1)));
            case "stateOf" -> call -> call.give(call.run.lifetimes.stateOf((VmThread) call.object(0).peer));
            case "countThreads" -> call -> call.give(call.run.lifetimes.count((int) call.raw(0)));
            case "exit" -> call -> {
                if (call.run.test.looksFor(FindingKind.EXIT_STATUS)) {
                    call.run.symbols.check(Op.EQ, Integer.SIZE, call.raw(0), call.ref(0), 0, null);
                }
                call.run.lifetimes.exit((int) call.raw(0));
            };
            case "uncaught" -> call -> Exceptions.fail(call.run, call.object(0));
            case "nextThreadNumber" -> call -> {
                VmThread self = call.run.current;
                self.noteProgress();
                call.give((long) NAMES_PER_THREAD * self.id + self.threadsNamed[(int) call.raw(0)]++);
            };
            case "interrupt" -> call -> call.run.sync.interrupt(call.object(0));
            case "isWatched" -> call -> call.give(call.run.test.watches(addressOf(call)));
            case "requireWatched" -> call -> call.run.requireWatched(addressOf(call));
            case "readFlag" -> ThreadNatives::readFlag;
            case "writeFlag" -> call -> call.run.memory.write(call.object(0), call.object(0).slotOf("interrupted"), 'I',
                    orderOfFlag(call), true, call.raw(1), null);
            default -> null;
        };
    }

    private static Obj current(Run run) {
        VmThread self = run.current;
        if (self.object == null) {
            self.object = run.allocate(run.machine.classes.named("java/lang/Thread"));
            self.object.peer = self;
        }
        return self.object;
    }

    private static long addressOf(Call call) {
        return call.object(0).addressOf(call.object(0).slotOf(call.text(1)));
    }

    /** Until it is watched, only its own thread uses the flag. */
    private static MemoryOrder orderOfFlag(Call call) {
        Obj thread = call.object(0);
        return call.run.test.watches(thread.addressOf(thread.slotOf("interrupted"))) ? MemoryOrder.SEQ_CST
                : MemoryOrder.PLAIN;
    }

    private static void readFlag(Call call) {
        Memory memory = call.run.memory;
        memory.read(call.object(0), call.object(0).slotOf("interrupted"), 'I', orderOfFlag(call), true);
        call.give(memory.value, memory.ref);
    }

    /** With one processor the JDK spins least, and with two a program that sizes its pools is concurrent. */
    static void countProcessors(Call call) {
        boolean isJdk = call.run.current.frame.method.owner.isJdk();
        call.run.addAssumption(isJdk ? "the JDK sizes its pools for one processor" : "two processors");
        call.give(isJdk ? 1 : 2);
    }
}
