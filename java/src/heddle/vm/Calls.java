package heddle.vm;

import heddle.program.CallSites;
import heddle.program.Code;
import heddle.program.Instruction;
import heddle.program.JavaClass;
import heddle.program.Method;
import heddle.program.NotFollowed;
import heddle.wire.AssumptionKind;
import heddle.wire.GapKind;
import java.util.Objects;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Calls, returns and exceptions, and the initialisation of classes that they set off. */
public final class Calls implements Opcodes {
    /** More frames than HotSpot's default stack can hold. */
    private static final int MAX_DEPTH = 1 << 16;
    /** That stack holds so many frames of any usual size. */
    private static final int SAFE_DEPTH = 1 << 10;
    static final Intrinsic NO_INTRINSIC = call -> {};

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
        if (!run.mustBePure && isUsable(type) || Purity.isConstantOf(type, run)
                || machine.initializers.ensureOnce(type, run)) {
            return true;
        }
        Purity.require(run, false);
        if (run.isInitializer && !type.isJdk()) {
            throw NotFollowed.operation("the initialisation of " + type + " by that of a class of the JDK");
        }
        run.current.usable.set(type.index);
        String initialize = type.isJdk() && type.definition != null ? "initializeGenerated" : "initialize";
        enterPrelude(machine.classes.model("Support", initialize), machine.mirrorOf(type));
        return false;
    }

    public boolean isUsable(JavaClass type) {
        return machine.stateOf(type).isInitialized || run.current.usable.get(type.index);
    }

    /** The running thread has seen the end of a class's initialisation. */
    public void noteInitialized(JavaClass type, boolean succeeded) {
        run.current.initialized.set(type.index, succeeded);
        run.current.usable.set(type.index, succeeded);
    }

    void raise(Fault fault) {
        enterPrelude(machine.classes.model("Faults", fault.kind.thrower), machine.strings.make(run, fault.getMessage()));
    }

    void enterPrelude(Method method, Obj... arguments) {
        Frame frame = new Frame(method, run.current.frame);
        System.arraycopy(arguments, 0, frame.refs, 0, arguments.length);
        run.cacheCalls.enter(frame, frame.caller);
        frame.isPrelude = true;
        run.current.frame = frame;
    }

    void invoke(Frame frame, Instruction instruction) {
        Method method = instruction.link != null && !instruction.relinks ? (Method) instruction.link
                : link(frame, instruction);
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
        JavaClass from = frame.method.owner;
        Method last = (Method) instruction.link;
        Method method;
        if (instruction.node instanceof MethodInsnNode node) {
            JavaClass owner = run.loaders.resolve(from, node.owner);
            method = last != null && last.owner == owner ? last : find(owner, node, frame);
        } else if (last != null && stillFits(last.owner)) {
            method = last;
        } else {
            method = CallSites.link(machine.classes, frame.method, frame.pc, (InvokeDynamicInsnNode) instruction.node,
                    name -> run.loaders.resolve(from, name));
        }
        instruction.link = method;
        instruction.relinks = from.scope().definition != null;
        return method;
    }

    private static Method find(JavaClass owner, MethodInsnNode call, Frame frame) {
        Method method = owner.polymorphic(call.name, call.desc, frame.method, frame.pc);
        if (method == null) {
            method = owner.findMethod(call.name + call.desc);
        }
        if (method == null) {
            throw new NotFollowed(GapKind.METHOD_MISSING, owner + "." + call.name + call.desc);
        }
        return method;
    }

    /** Whether the names of a lambda's interfaces mean what they did when its class was made. */
    private boolean stillFits(JavaClass lambda) {
        for (JavaClass each : lambda.interfaces) {
            if (run.loaders.resolve(lambda.host, each.name) != each) {
                return false;
            }
        }
        return true;
    }

    private void dispatch(Frame frame, Method method) {
        if (method.intrinsic == null) {
            method.intrinsic = Objects.requireNonNullElse(machine.intrinsics.apply(method), NO_INTRINSIC);
        }
        Purity.require(run, !run.mustBePure || Purity.allowsCall(method));
        if (method.intrinsic == NO_INTRINSIC) {
            enter(method);
            return;
        }
        if (run.isInPrologue) {
            Checkpoint.noteCall(run, method);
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
        if (method.is(ACC_NATIVE)) {
            throw NotFollowed.operation("the native method " + method + neededBy(run.current.frame));
        }
        if (method.is(ACC_ABSTRACT)) {
            throw new Fault(Fault.Kind.ABSTRACT_METHOD, method.toString());
        }
        Frame caller = run.current.frame;
        if (caller.depth == MAX_DEPTH) {
            throw new Fault(Fault.Kind.STACK_OVERFLOW, null);
        }
        if (caller.depth == SAFE_DEPTH) {
            run.trace.addAssumption(AssumptionKind.STACK_SUFFICES);
        }
        run.budget.spendIteration();
        Guards.noteCall(run.current, method);
        Frame callee = new Frame(method, caller);
        run.cacheCalls.enter(callee, caller);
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
        if (machine.observer != null && Catchers.isFatal(run, exception.type)) {
            run.showFailure(exception);
        }
        if (!run.isInitializer && Exceptions.isFailedAssertion(exception)
                && !Catchers.isCaughtByProgram(run, exception.type)) {
            Exceptions.fail(run, exception);
            return;
        }
        for (Frame frame = self.frame; frame != null; frame = frame.caller) {
            Code.Handler handler = Catchers.handlerIn(frame, exception.type, true);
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
}
