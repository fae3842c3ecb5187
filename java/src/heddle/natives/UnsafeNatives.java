package heddle.natives;

import heddle.program.Assembler;
import heddle.program.Field;
import heddle.program.JavaClass;
import heddle.program.Method;
import heddle.program.NotFollowed;
import heddle.vm.Call;
import heddle.vm.Intrinsic;
import heddle.vm.Obj;
import heddle.wire.AssumptionKind;
import heddle.wire.MemoryOrder;
import org.objectweb.asm.Type;

/**
 * {@code Unsafe}: offsets, and the slots that they stand for. Memory outside the heap is an array of bytes, and an
 * address is that of its first slot plus an index.
 */
final class UnsafeNatives {
    /** The offset of an object's first field or an array's first element. {@code models.RawMemory} has it too. */
    private static final int FIRST_OFFSET = 16;
    /** A static field has its class for a base, and an offset from here on. */
    private static final int FIRST_STATIC_OFFSET = 1 << 20;
    // The slots of the parameters of an access. The receiver is in slot 0, and the offset takes two.
    private static final int BASE = 1;
    private static final int OFFSET = 2;
    private static final int OPERANDS = 4;

    private UnsafeNatives() {}

    static Intrinsic ofUnsafe(Method method) {
        AtomicNatives.Mode mode = AtomicNatives.modeOf(method.name);
        if (mode != null && method.descriptor.startsWith("(Ljava/lang/Object;J")) {
            return access(method, mode);
        }
        return switch (method.name) {
            case "objectFieldOffset0", "staticFieldOffset0" ->
                    call -> call.give(offsetOf(ReflectionNatives.fieldOf(call.object(1))));
            case "objectFieldOffset1" -> call -> call.give(offsetOf(ClassNatives.field(call.type(1), call.text(2))));
            case "staticFieldBase0" -> call -> call.give(ReflectionNatives.ownerOf(call.object(1)));
            case "arrayBaseOffset0" -> call -> call.give(FIRST_OFFSET);
            case "arrayIndexScale0" -> call -> call.give(Field.bytesOf(call.type(1).component.letter));
            case "ensureClassInitialized0" -> call -> ClassNatives.initialize(call, call.type(1));
            case "shouldBeInitialized0" -> call -> call.give(!ClassNatives.isInitialized(call, call.type(1)));
            case "allocateInstance" -> call -> ClassNatives.allocateInstance(call, call.type(1));
            default -> AtomicNatives.fence(method.name);
        };
    }

    /** By the class's simple name and the method's. */
    static Intrinsic find(String name) {
        return switch (name) {
            case "Jvm.addressOf" -> call -> call.give(call.object(0).addressOf(0));
            case "Jvm.noteUninitialised" -> call -> call.run.trace.addAssumption(AssumptionKind.FIXED_UNINITIALISED_MEMORY);
            case "Jvm.elementBytes" -> UnsafeNatives::elementBytes;
            default -> null;
        };
    }

    static long offsetOf(Field field) {
        return (field.isStatic ? FIRST_STATIC_OFFSET : FIRST_OFFSET) + (long) Long.BYTES * field.slot;
    }

    /** The field at an offset from an object of that class, or for a static one, from the class. Null if there is none. */
    static Field fieldAt(JavaClass type, long offset) {
        boolean isStatic = offset >= FIRST_STATIC_OFFSET;
        long slot = (offset - (isStatic ? FIRST_STATIC_OFFSET : FIRST_OFFSET)) / Long.BYTES;
        if (offset % Long.BYTES != 0 || slot < 0) {
            return null;
        }
        if (!isStatic) {
            return slot < type.instanceSlots ? type.fieldAt((int) slot) : null;
        }
        return type.fields.stream().filter(field -> field.isStatic && field.slot == slot).findAny().orElse(null);
    }

    private static void elementBytes(Call call) {
        JavaClass component = call.object(0).type.component;
        if (component == null || !component.isPrimitive()) {
            throw NotFollowed.operation("the use by Unsafe of the bytes of " + call.object(0).type);
        }
        call.give(Field.bytesOf(component.letter));
    }

    private static Intrinsic access(Method method, AtomicNatives.Mode declared) {
        // An operand comes after the base and the offset.
        Type valueType = declared.action() == AtomicNatives.Action.GET ? Type.getReturnType(method.descriptor)
                : Type.getArgumentTypes(method.descriptor)[2];
        char type = Field.letterOf(valueType.getDescriptor());
        AtomicNatives.Mode weak = AtomicNatives.modeOf("weakCompareAndSetPlain");
        return call -> {
            // An updater makes a strong comparison for a weak one, which is more than it promises.
            Method caller = call.run.current.frame.method;
            AtomicNatives.Mode mode = caller.name.equals("weakCompareAndSet") && caller.owner.isJdk() ? weak : declared;
            Obj base = call.nullable(BASE);
            long offset = call.concretized(OFFSET);
            if (base != null && !base.type.isArray()) {
                accessField(call, mode, base, offset, type);
            } else if (base != null && isElement(base, offset, type)) {
                AtomicNatives.access(call, mode, base, (int) (offset - FIRST_OFFSET) / Field.bytesOf(type), type, OPERANDS);
            } else {
                accessBytes(call, mode, valueType);
            }
        };
    }

    private static boolean isElement(Obj array, long offset, char type) {
        long index = (offset - FIRST_OFFSET) / Field.bytesOf(type);
        return array.type.component.letter == type && offset % Field.bytesOf(type) == 0 && offset >= FIRST_OFFSET
                && index < array.length();
    }

    private static void accessField(Call call, AtomicNatives.Mode mode, Obj base, long offset, char type) {
        JavaClass owner = offset >= FIRST_STATIC_OFFSET && base.peer instanceof JavaClass mirrored ? mirrored : null;
        Field field = owner == null && offset >= FIRST_STATIC_OFFSET ? null
                : fieldAt(owner != null ? owner : base.type, offset);
        // The JDK sets a float by its bits, and a slot holds those.
        boolean fits = field != null && (field.type == Field.REFERENCE) == (type == Field.REFERENCE)
                && Field.bytesOf(field.type) == Field.bytesOf(type);
        if (!fits) {
            throw NotFollowed.operation("an access by Unsafe to what is no field of that type in " + base.type);
        }
        Obj holder = owner != null ? call.run.machine.staticsOf(owner) : base;
        AtomicNatives.access(call, AtomicNatives.modeOn(call, field, mode), holder, field.slot, type, OPERANDS);
    }

    /** A lone thread cannot tell a volatile access from one that is made byte by byte. */
    private static void accessBytes(Call call, AtomicNatives.Mode mode, Type type) {
        boolean gets = mode.action() == AtomicNatives.Action.GET;
        boolean isPlain = mode.order() == MemoryOrder.PLAIN || call.run.scheduler.isAlone();
        if (!isPlain || !gets && mode.action() != AtomicNatives.Action.SET || !Assembler.isPrimitive(type)) {
            throw NotFollowed.operation("an atomic access by Unsafe to raw bytes");
        }
        call.passTo("RawMemory", (gets ? "get" : "put") + type.getDescriptor());
    }
}
