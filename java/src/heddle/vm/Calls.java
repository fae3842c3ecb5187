package heddle.vm;

import heddle.program.CallSites;
import heddle.program.Code;
import heddle.program.Instruction;
import heddle.program.JavaClass;
import heddle.program.Method;
import heddle.program.NotFollowed;
import java.util.Objects;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Calls, returns and exceptions, and the initialisation of classes that they set off. */
public final class Calls implements Opcodes {
    /** More frames than HotSpot's default stack can hold. */
    private static final int MAX_DEPTH = 1 << 16;
    private static final Intrinsic NONE = call -> {};

    private final Run run;
    private final Machine machine;
    private final Call call;

    Calls(Run run) {
        this.run = run;
        machine = run.machine;
        call = new Call(run);
    }

    /** If not, the running thread has begun to initialise it, and will then execute its instruction again. */
    public boolean isUsable(JavaClass type) {
        Machine.State state = machine.stateOf(type);
        if (state.isReady || run.current.usable.get(type.index)) {
            return true;
        }
        if (!state.isPerRun) {
            machine.prepare(type);
            return true;
        }
        run.current.usable.set(type.index);
        prelude(machine.classes.model("Support", "initialize"), machine.mirrorOf(type));
        return false;
    }

    /** The running thread has seen the end of a class's initialisation. */
    public void noteInitialized(JavaClass type, boolean succeeded) {
        run.current.initialized.set(type.index, succeeded);
        run.current.usable.set(type.index, succeeded);
    }

    void raise(Fault fault) {
        prelude(machine.classes.model("Faults", fault.thrower), machine.strings.make(run, fault.getMessage()));
    }

    private void prelude(Method method, Obj argument) {
        Frame frame = new Frame(method, run.current.frame);
        frame.refs[0] = argument;
        frame.isPrelude = true;
        run.current.frame = frame;
    }

    void invoke(Frame frame, Instruction instruction) {
        Method method = instruction.link != null ? (Method) instruction.link : link(frame, instruction);
        if (method.is(ACC_STATIC)) {
            if (!isUsable(method.owner)) {
                return;
            }
        } else {
            JavaClass receiver = Fault.nonNull(frame.object(method.argumentSlots)).type;
            if (instruction.opcode != INVOKESPECIAL && !method.is(ACC_PRIVATE)) {
                if (instruction.seen != receiver) {
                    instruction.target = receiver.select(method);
                    instruction.seen = receiver;
                }
                method = instruction.target != null ? instruction.target : method;
            }
        }
        dispatch(frame, method);
    }

    private Method link(Frame frame, Instruction instruction) {
        Method method;
        if (instruction.node instanceof MethodInsnNode node) {
            JavaClass owner = machine.classes.named(node.owner);
            method = owner.findMethod(node.name + node.desc);
            if (method == null && node.owner.startsWith("java/lang/invoke/")) {
                method = owner.polymorphic(node.name, node.desc);
            }
            if (method == null) {
                throw new NotFollowed("the method " + owner + "." + node.name + node.desc + " is missing");
            }
        } else {
            method = CallSites.link(machine.classes, frame.method, frame.pc, (InvokeDynamicInsnNode) instruction.node);
        }
        instruction.link = method;
        return method;
    }

    private void dispatch(Frame frame, Method method) {
        if (method.intrinsic == null) {
            method.intrinsic = Objects.requireNonNullElse(machine.intrinsics.apply(method), NONE);
        }
        if (method.intrinsic == NONE) {
            enter(method);
            return;
        }
        call.begin(method, frame, method.argumentSlots);
        ((Intrinsic) method.intrinsic).run(call);
        if (call.substitute != null) {
            enter(call.substitute);
        } else if (!run.current.isWaiting && run.current.frame == frame) {
            frame.yieldValue(method.argumentSlots, call.value, call.ref, method.resultSlots);
        }
    }

    /** Runs a method's own bytecode, on arguments from the running thread's stack. */
    void enter(Method method) {
        if (method.isForbidden || method.is(ACC_NATIVE | ACC_ABSTRACT)) {
            throw new NotFollowed("heddle cannot follow " + method + calledBy(run.current.frame));
        }
        Frame caller = run.current.frame;
        if (caller.depth == MAX_DEPTH) {
            throw new Fault("stackOverflow", null);
        }
        run.spendRound();
        Frame callee = new Frame(method, caller);
        caller.top -= method.argumentSlots;
        for (int i = 0; i < method.argumentSlots; i++) {
            callee.values[i] = caller.values[caller.top + i];
            callee.refs[i] = caller.refs[caller.top + i];
        }
        run.current.frame = callee;
    }

    /** Names the library's method that the user's code called, if that is not the one in question. */
    private static String calledBy(Frame innermost) {
        Frame frame = innermost;
        while (frame.caller != null && frame.caller.method.owner.isJdk() && frame.method.owner.isJdk()) {
            frame = frame.caller;
        }
        return frame.method.owner.isJdk() && frame.caller != null ? ", which " + frame.method + " needs" : "";
    }

    void leave(Frame frame) {
        Frame caller = frame.caller;
        if (caller == null) {
            run.lifetimes.end();
            return;
        }
        run.current.frame = caller;
        if (!frame.isPrelude) {
            int slots = frame.method.resultSlots;
            caller.yieldValue(0, frame.values[frame.top - slots], frame.refs[frame.top - slots], slots);
        }
    }

    void unwind(Obj exception) {
        VmThread self = run.current;
        if (machine.observer != null && !isExpected(exception)) {
            run.showFailure(exception);
        }
        if (!run.isInitializer && Exceptions.isFailedAssertion(exception) && !isExpected(exception)) {
            Exceptions.fail(run, exception);
            return;
        }
        for (Frame frame = self.frame; frame != null; frame = frame.caller) {
            Code.Handler handler = handlerIn(frame, exception, true);
            if (handler != null) {
                frame.top = frame.method.code().locals();
                frame.push(0, exception, 1);
                frame.pc = handler.target();
                self.frame = frame;
                return;
            }
        }
        throw new NotFollowed("heddle cannot follow the JDK where it throws " + Exceptions.describe(run, exception));
    }

    /** Whether the program itself will catch it. An executor would only put it in a future that nobody may read. */
    private boolean isExpected(Obj exception) {
        for (Frame frame = run.current.frame; frame != null; frame = frame.caller) {
            if (!frame.method.owner.isJdk() && handlerIn(frame, exception, false) != null) {
                return true;
            }
        }
        return false;
    }

    private static Code.Handler handlerIn(Frame frame, Obj exception, boolean withFinally) {
        for (Code.Handler handler : frame.method.code().handlers()) {
            if (handler.start() <= frame.pc && frame.pc < handler.end()
                    && (handler.type() == null ? withFinally : exception.type.extendsClass(handler.type()))) {
                return handler;
            }
        }
        return null;
    }
}
