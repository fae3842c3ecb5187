package heddle.natives;

import heddle.program.Field;
import heddle.program.JavaClass;
import heddle.program.Method;
import heddle.program.NotFollowed;
import heddle.vm.Call;
import heddle.vm.Intrinsic;
import heddle.vm.Memory;
import heddle.vm.Obj;
import heddle.vm.TrustedCode;
import heddle.wire.AssumptionKind;
import heddle.wire.GapKind;
import heddle.wire.MemoryOrder;
import heddle.wire.Op;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.objectweb.asm.Type;

/** The access modes of {@code VarHandle} and of the JDK's {@code Unsafe}, which their names spell out. */
final class AtomicNatives {
    private enum Action { GET, SET, COMPARE_AND_SET, COMPARE_AND_EXCHANGE, GET_AND_UPDATE }

    private record Mode(Action action, Op op, MemoryOrder order, boolean isWeak) {}

    private static final Pattern NAME = Pattern.compile("(getAndAdd|getAndSet|getAndBitwise(?:Or|And|Xor)|get|set|put"
            + "|compareAndSet|weakCompareAndSet|compareAndExchange)"
            + "(?:Boolean|Byte|Short|Char|Int|Long|Float|Double|Reference)?(Volatile|Acquire|Release|Opaque|Plain|)");
    private static final int OPERATION_GROUP = 1;
    private static final int ORDER_GROUP = 2;
    /** The offset that {@code Unsafe} gives for an object's first field or an array's first element. */
    private static final int FIRST_OFFSET = 16;
    // The slots of the parameters of an access by Unsafe. The receiver is in slot 0, and the offset takes two.
    private static final int UNSAFE_OBJECT = 1;
    private static final int UNSAFE_OFFSET = 2;
    private static final int UNSAFE_OPERANDS = 4;

    private AtomicNatives() {}

    static Obj handle(Call call, Object fieldOrArrayType) {
        return ObjectNatives.opaque(call, "java/lang/invoke/VarHandle", fieldOrArrayType);
    }

    static Intrinsic ofUnsafe(Method method) {
        Mode mode = modeOf(method.name);
        if (mode != null && method.descriptor.startsWith("(Ljava/lang/Object;J")) {
            return accessByUnsafe(method, mode);
        }
        return switch (method.name) {
            case "objectFieldOffset" -> call -> {
                Field field = call.object(1).peer instanceof Field reflected ? reflected
                        : ClassNatives.field(call.type(1), call.text(2));
                call.give(FIRST_OFFSET + (long) Long.BYTES * field.slot);
            };
            case "arrayBaseOffset0" -> call -> call.give(FIRST_OFFSET);
            case "arrayIndexScale0" -> call -> call.give(Field.bytesOf(call.type(1).component.letter));
            case "ensureClassInitialized0" -> call -> ClassNatives.initialize(call, call.type(1));
            default -> fence(method.name);
        };
    }

    private static Intrinsic accessByUnsafe(Method method, Mode mode) {
        // An operand comes after the object and the offset.
        Type valueType = mode.action() == Action.GET ? Type.getReturnType(method.descriptor)
                : Type.getArgumentTypes(method.descriptor)[2];
        char type = Field.letterOf(valueType.getDescriptor());
        return call -> {
            Obj object = call.object(UNSAFE_OBJECT);
            access(call, mode, object, slotAt(object, call.concretized(UNSAFE_OFFSET), type), type, UNSAFE_OPERANDS);
        };
    }

    static Intrinsic ofVarHandle(Method method) {
        Mode mode = modeOf(method.name);
        if (mode == null) {
            return fence(method.name);
        }
        Type[] arguments = Type.getArgumentTypes(method.descriptor);
        Type result = Type.getReturnType(method.descriptor);
        // The handle is in slot 0. Then come its coordinates, at one slot each, and then the operands.
        return call -> {
            if (call.object(0).peer instanceof Field field) {
                int coordinates = field.isStatic ? 0 : 1;
                requireExactTypes(mode, arguments, coordinates, result, field.type);
                if (field.isStatic && !call.run.interpreter.calls.ensureInitialized(field.owner)) {
                    return;
                }
                Obj holder = field.isStatic ? call.run.machine.staticsOf(field.owner) : call.object(1);
                Lookups.requireFit(call, field, holder, 1 + coordinates, arguments.length - coordinates);
                access(call, mode, holder, field.slot, field.type, 1 + coordinates);
            } else {
                int coordinates = 2;
                Obj array = call.object(1);
                JavaClass arrayType = (JavaClass) call.object(0).peer;
                Lookups.requireFit(call, arrayType, array, 1 + coordinates, arguments.length - coordinates);
                char type = array.type.component.letter;
                requireExactTypes(mode, arguments, coordinates, result, type);
                int index = call.run.symbols.checkIndex(array, call.raw(2), call.ref(2));
                access(call, mode, array, index, type, 1 + coordinates);
            }
        };
    }

    /** A handle would box or widen its arguments and its result. */
    private static void requireExactTypes(Mode mode, Type[] arguments, int coordinates, Type result, char type) {
        char resultType = mode.action() == Action.COMPARE_AND_SET ? 'Z' : type;
        boolean fits = result.getSort() == Type.VOID || isHeldAlike(result, resultType);
        for (int i = coordinates; i < arguments.length; i++) {
            fits &= isHeldAlike(arguments[i], type);
        }
        if (!fits) {
            throw new NotFollowed(GapKind.VAR_HANDLE_CONVERTS);
        }
    }

    private static boolean isHeldAlike(Type type, char other) {
        return heldAs(Field.letterOf(type.getDescriptor())) == heldAs(other);
    }

    /** The JVM holds the small types as ints. */
    private static char heldAs(char type) {
        return "ZBCS".indexOf(type) >= 0 ? 'I' : type;
    }

    private static Intrinsic fence(String name) {
        return switch (name) {
            case "loadFence", "acquireFence", "loadLoadFence" -> call -> call.run.memory.fence(MemoryOrder.ACQUIRE);
            case "storeFence", "releaseFence", "storeStoreFence" -> call -> call.run.memory.fence(MemoryOrder.RELEASE);
            case "fullFence" -> call -> call.run.memory.fence(MemoryOrder.SEQ_CST);
            default -> null;
        };
    }

    private static Mode modeOf(String name) {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            return null;
        }
        Action action = switch (parts.group(OPERATION_GROUP)) {
            case "get" -> Action.GET;
            case "set", "put" -> Action.SET;
            case "compareAndSet", "weakCompareAndSet" -> Action.COMPARE_AND_SET;
            case "compareAndExchange" -> Action.COMPARE_AND_EXCHANGE;
            default -> Action.GET_AND_UPDATE;
        };
        Op op = switch (parts.group(OPERATION_GROUP)) {
            case "getAndAdd" -> Op.ADD;
            case "getAndBitwiseOr" -> Op.BIT_OR;
            case "getAndBitwiseAnd" -> Op.BIT_AND;
            case "getAndBitwiseXor" -> Op.BIT_XOR;
            default -> null;
        };
        MemoryOrder order = switch (parts.group(ORDER_GROUP)) {
            case "" -> action == Action.GET || action == Action.SET ? MemoryOrder.PLAIN : MemoryOrder.SEQ_CST;
            case "Acquire" -> MemoryOrder.ACQUIRE;
            case "Release" -> MemoryOrder.RELEASE;
            case "Volatile" -> MemoryOrder.SEQ_CST;
            default -> MemoryOrder.RELAXED;
        };
        return new Mode(action, op, order, name.startsWith("weak"));
    }

    private static int slotAt(Obj object, long offset, char type) {
        JavaClass component = object.type.component;
        if (component != null && component.letter != type) {
            throw NotFollowed.operation("the use of an array's bytes as another type");
        }
        return (int) ((offset - FIRST_OFFSET) / (component == null ? Long.BYTES : Field.bytesOf(type)));
    }

    /** The call's operands start at the slot {@code first}. */
    private static void access(Call call, Mode mode, Obj object, int slot, char type, int first) {
        Memory memory = call.run.memory;
        JavaClass requester = TrustedCode.requester(call.run);
        boolean isBenign = requester.isJdkCode() && requester.hasBenignRaces;
        switch (mode.action()) {
            case SET -> memory.write(object, slot, type, mode.order(), isBenign, call.raw(first), call.ref(first));
            case GET -> {
                if (memory.read(object, slot, type, mode.order(), isBenign)) {
                    memory.requireResolved();
                    call.giveRead();
                }
            }
            case COMPARE_AND_SET ->
                    call.give(memory.update(object, slot, type, mode.order(), updateFor(call, mode, type, first)));
            default -> {
                memory.update(object, slot, type, mode.order(), updateFor(call, mode, type, first));
                call.giveRead();
            }
        }
    }

    private static Memory.Update updateFor(Call call, Mode mode, char type, int first) {
        if (mode.op() == Op.ADD && type != 'I' && type != 'J') {
            throw new NotFollowed(GapKind.ATOMIC_ADDITION_TYPE);
        }
        if (mode.action() == Action.GET_AND_UPDATE) {
            return new Memory.Modify(mode.op(), call.raw(first), call.ref(first));
        }
        if (mode.isWeak() && call.run.test.semantics().spurious() > 0) {
            call.run.trace.addAssumption(AssumptionKind.WEAK_COMPARE_AND_SET_IS_STRONG);
        }
        int second = first + Field.slotsOf(type);
        return new Memory.CompareAndSet(call.raw(first), call.ref(first), call.raw(second), call.ref(second));
    }
}
