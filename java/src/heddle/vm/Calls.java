package heddle.vm;

import heddle.program.CallSites;
import heddle.program.Code;
import heddle.program.Instruction;
import heddle.program.JavaClass;
import heddle.program.Method;
import heddle.program.NotFollowed;
import heddle.wire.GapKind;
import java.util.Objects;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Calls, returns and exceptions, and the initialisation of classes that they set off. */
public final class Calls implements Opcodes {
    /** More frames than HotSpot's default stack can hold. */
    private static final int MAX_DEPTH = 1 << 16;
    private static final Intrinsic NO_INTRINSIC = call -> {};

    private final Run run;
    private final Machine machine;
    private final Call call;

    Calls(Run run) {
        this.run = run;
        machine = run.machine;
        call = new Call(run);
    }

    /**
     * Returns whether the running thread can use the class now. If not, the thread has begun to initialise the class,
     * and will then execute its instruction again.
     */
    public boolean ensureInitialized(JavaClass type) {
        Machine.ClassState state = machine.stateOf(type);
        if (state.isInitialized || run.current.usable.get(type.index)) {
            return true;
        }
        if (!state.isPerRun) {
            machine.initializeForAllRuns(type);
            return true;
        }
        run.current.usable.set(type.index);
        enterPrelude(machine.classes.model("Support", "initialize"), machine.mirrorOf(type));
        return false;
    }

    /** The running thread has seen the end of a class's initialisation. */
    public void noteInitialized(JavaClass type, boolean succeeded) {
        run.current.initialized.set(type.index, succeeded);
        run.current.usable.set(type.index, succeeded);
    }

    void raise(Fault fault) {
        enterPrelude(machine.classes.model("Faults", fault.kind.thrower), machine.strings.make(run, fault.getMessage()));
    }

    private void enterPrelude(Method method, Obj argument) {
        Frame frame = new Frame(method, run.current.frame);
        frame.refs[0] = argument;
        frame.isPrelude = true;
        run.current.frame = frame;
    }

    void invoke(Frame frame, Instruction instruction) {
        Method method = instruction.link != null ? (Method) instruction.link : link(frame, instruction);
        if (method.is(ACC_STATIC)) {
            if (!ensureInitialized(method.owner)) {
                return;
            }
        } else {
            method = select(instruction, method, Fault.nonNull(frame.object(method.argumentSlots)).type);
        }
        dispatch(frame, method);
    }

    /** The method that a call runs on a receiver of that class. The instruction caches the last answer. */
    private static Method select(Instruction instruction, Method declared, JavaClass receiver) {
        if (instruction.opcode == INVOKESPECIAL || declared.is(ACC_PRIVATE)) {
            return declared;
        }
        if (instruction.cachedClass != receiver) {
            instruction.cachedMethod = Objects.requireNonNullElse(receiver.select(declared), declared);
            instruction.cachedClass = receiver;
        }
        return instruction.cachedMethod;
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
                throw new NotFollowed(GapKind.METHOD_MISSING, owner + "." + node.name + node.desc);
            }
        } else {
            method = CallSites.link(machine.classes, frame.method, frame.pc, (InvokeDynamicInsnNode) instruction.node);
        }
        instruction.link = method;
        return method;
    }

    private void dispatch(Frame frame, Method method) {
        if (method.intrinsic == null) {
            method.intrinsic = Objects.requireNonNullElse(machine.intrinsics.apply(method), NO_INTRINSIC);
        }
        if (method.intrinsic == NO_INTRINSIC) {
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
            throw NotFollowed.operation(method + neededBy(run.current.frame));
        }
        Frame caller = run.current.frame;
        if (caller.depth == MAX_DEPTH) {
            throw new Fault(Fault.Kind.STACK_OVERFLOW, null);
        }
        run.budget.spendIteration();
        Frame callee = new Frame(method, caller);
        caller.top -= method.argumentSlots;
        for (int i = 0; i < method.argumentSlots; i++) {
            callee.values[i] = caller.values[caller.top + i];
            callee.refs[i] = caller.refs[caller.top + i];
        }
        run.current.frame = callee;
    }

    /** A relative clause that names the JDK's method which the program called, or nothing if the caller is the program. */
    private static String neededBy(Frame innermost) {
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
        if (frame.constructed != null) {
            run.finalFields.freeze(frame.constructed);
        }
        run.current.frame = caller;
        if (!frame.isPrelude) {
            int slots = frame.method.resultSlots;
            caller.yieldValue(0, frame.values[frame.top - slots], frame.refs[frame.top - slots], slots);
        }
    }

    void unwind(Obj exception) {
        VmThread self = run.current;
        if (machine.observer != null && !isCaughtByProgram(exception)) {
            run.showFailure(exception);
        }
        if (!run.isInitializer && Exceptions.isFailedAssertion(exception) && !isCaughtByProgram(exception)) {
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
        throw NotFollowed.operation("the JDK where it throws " + Exceptions.describe(run, exception));
    }

    /** The JDK's handlers do not count: an executor would only put the exception in a future that nobody may read. */
    private boolean isCaughtByProgram(Obj exception) {
        for (Frame frame = run.current.frame; frame != null; frame = frame.caller) {
            if (!frame.method.owner.isJdk() && handlerIn(frame, exception, false) != null) {
                return true;
            }
        }
        return false;
    }

    private static Code.Handler handlerIn(Frame frame, Obj exception, boolean withFinally) {
        for (Code.Handler handler : frame.method.code().handlers()) {
            if (!handler.covers(frame.pc)) {
                continue;
            }
            boolean catches = handler.type() == null ? withFinally : exception.type.extendsClass(handler.type());
            if (catches) {
                return handler;
            }
        }
        return null;
    }
}
