package heddle.natives;

import heddle.program.Field;
import heddle.program.JavaClass;
import heddle.program.Method;
import heddle.program.NotFollowed;
import heddle.vm.Call;
import heddle.vm.Deferred;
import heddle.vm.Fault;
import heddle.vm.Intrinsic;
import heddle.vm.Memory;
import heddle.vm.Obj;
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
    private static final int FIRST_OFFSET = 16;

    private AtomicNatives() {}

    static Obj handle(Call call, Object fieldOrArrayType) {
        return ObjectNatives.opaque(call, "java/lang/invoke/VarHandle", fieldOrArrayType);
    }

    static Intrinsic ofUnsafe(Method method) {
        Mode mode = modeOf(method.name);
        if (mode != null && method.descriptor.startsWith("(Ljava/lang/Object;J")) {
            char type = Field.letterOf(mode.action() == Action.GET ? Type.getReturnType(method.descriptor).getDescriptor()
                    : Type.getArgumentTypes(method.descriptor)[2].getDescriptor());
            return call -> perform(call, mode, call.object(1), slotAt(call.object(1), call.pinned(2), type), type, 4);
        }
        return switch (method.name) {
            case "objectFieldOffset" -> call -> {
                Field field = call.object(1).peer instanceof Field given ? given : ClassNatives.field(call, 1, 2);
                call.give(FIRST_OFFSET + (long) Long.BYTES * field.slot);
            };
            case "arrayBaseOffset0" -> call -> call.give(FIRST_OFFSET);
            case "arrayIndexScale0" -> call -> call.give(scaleOf(call.type(1).component.type));
            case "ensureClassInitialized0" -> call -> ClassNatives.initialize(call, call.type(1));
            default -> fence(method.name);
        };
    }

    static Intrinsic ofVarHandle(Method method) {
        Mode mode = modeOf(method.name);
        if (mode == null) {
            return fence(method.name);
        }
        Type[] arguments = Type.getArgumentTypes(method.descriptor);
        Type result = Type.getReturnType(method.descriptor);
        return call -> {
            if (call.object(0).peer instanceof Field field) {
                requireExactTypes(mode, arguments, field.isStatic ? 0 : 1, result, field.type);
                if (!field.isStatic) {
                    perform(call, mode, call.object(1), field.slot, field.type, 2);
                } else if (call.run.interpreter.calls.isUsable(field.owner)) {
                    perform(call, mode, call.run.machine.staticsOf(field.owner), field.slot, field.type, 1);
                }
                return;
            }
            Obj array = call.object(1);
            requireExactTypes(mode, arguments, 2, result, array.type.component.type);
            if (!call.run.symbols.check(Op.ULT, Integer.SIZE, call.raw(2), call.ref(2), array.length(), null)) {
                throw new Fault("arrayIndex", "Index " + call.raw(2) + " out of bounds for length " + array.length());
            }
            perform(call, mode, array, (int) call.pinned(2), array.type.component.type, 3);
        };
    }

    /** A handle would box or widen its arguments and its result. */
    private static void requireExactTypes(Mode mode, Type[] arguments, int coordinates, Type result, char type) {
        boolean fits = result.getSort() == Type.VOID || heldAs(result.getDescriptor().charAt(0))
                == heldAs(mode.action() == Action.COMPARE_AND_SET ? 'Z' : type);
        for (int i = coordinates; i < arguments.length; i++) {
            fits &= heldAs(arguments[i].getDescriptor().charAt(0)) == heldAs(type);
        }
        if (!fits) {
            throw new NotFollowed("heddle cannot follow a VarHandle that has to convert a value; cast it");
        }
    }

    private static char heldAs(char type) {
        return type == '[' ? 'L' : "ZBCS".indexOf(type) >= 0 ? 'I' : type;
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
        Action action = switch (parts.group(1)) {
            case "get" -> Action.GET;
            case "set", "put" -> Action.SET;
            case "compareAndSet", "weakCompareAndSet" -> Action.COMPARE_AND_SET;
            case "compareAndExchange" -> Action.COMPARE_AND_EXCHANGE;
            default -> Action.GET_AND_UPDATE;
        };
        Op op = switch (parts.group(1)) {
            case "getAndAdd" -> Op.ADD;
            case "getAndBitwiseOr" -> Op.BIT_OR;
            case "getAndBitwiseAnd" -> Op.BIT_AND;
            case "getAndBitwiseXor" -> Op.BIT_XOR;
            default -> null;
        };
        MemoryOrder order = switch (parts.group(2)) {
            case "" -> action == Action.GET || action == Action.SET ? MemoryOrder.PLAIN : MemoryOrder.SEQ_CST;
            case "Acquire" -> MemoryOrder.ACQUIRE;
            case "Release" -> MemoryOrder.RELEASE;
            case "Volatile" -> MemoryOrder.SEQ_CST;
            default -> MemoryOrder.RELAXED;
        };
        return new Mode(action, op, order, name.startsWith("weak"));
    }

    private static int scaleOf(char type) {
        return switch (type) {
            case 'Z', 'B' -> Byte.BYTES;
            case 'C', 'S' -> Short.BYTES;
            case 'J', 'D' -> Long.BYTES;
            default -> Integer.BYTES;
        };
    }

    private static int slotAt(Obj object, long offset, char type) {
        JavaClass component = object.type.component;
        if (component != null && component.type != type) {
            throw new NotFollowed("heddle cannot follow the use of an array's bytes as another type");
        }
        return (int) ((offset - FIRST_OFFSET) / (component == null ? Long.BYTES : scaleOf(type)));
    }

    /** Its operands start at the slot {@code at}. */
    private static void perform(Call call, Mode mode, Obj object, int slot, char type, int at) {
        Memory memory = call.run.memory;
        boolean isQuiet = call.run.current.frame.method.owner.racesQuietly;
        if (mode.action() == Action.SET) {
            memory.write(object, slot, type, mode.order(), isQuiet, call.raw(at), call.ref(at));
            return;
        }
        boolean stored = false;
        if (mode.action() == Action.GET) {
            memory.read(object, slot, type, mode.order(), isQuiet);
        } else {
            stored = memory.update(object, slot, type, mode.order(), updateFor(call, mode, type, at));
        }
        if (mode.action() == Action.COMPARE_AND_SET) {
            call.give(stored);
        } else if (memory.ref instanceof Deferred && !call.run.current.isWaiting()) {
            throw new NotFollowed("heddle cannot follow an atomic operation on a reference that is an input");
        } else {
            call.give(memory.value, memory.ref);
        }
    }

    private static Memory.Update updateFor(Call call, Mode mode, char type, int at) {
        if (mode.op() == Op.ADD && type != 'I' && type != 'J') {
            throw new NotFollowed("heddle follows an atomic addition only on an int or a long");
        }
        if (mode.isWeak() && call.run.test.spurious > 0) {
            call.run.addAssumption("a weak compareAndSet never fails spuriously");
        }
        int second = at + Field.slotsOf(type);
        return mode.action() == Action.GET_AND_UPDATE
                ? new Memory.Update(mode.op(), call.raw(at), call.ref(at), false, 0, null)
                : new Memory.Update(null, call.raw(second), call.ref(second), true, call.raw(at), call.ref(at));
    }
}
