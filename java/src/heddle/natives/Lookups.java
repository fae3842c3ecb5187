package heddle.natives;

import heddle.program.Field;
import heddle.program.JavaClass;
import heddle.program.NotFollowed;
import heddle.vm.Call;
import heddle.vm.Fault;
import heddle.vm.Obj;
import heddle.vm.TrustedCode;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Finds fields by name, for handles and updaters. Most of what the JDK would refuse is a gap. */
final class Lookups implements Opcodes {
    private static final int FIELD_TYPE = 3;

    private Lookups() {}

    /** A {@code MethodHandles.Lookup} with the rights of that class. */
    static void giveLookup(Call call, JavaClass holder) {
        call.give(ObjectNatives.opaque(call, "java/lang/invoke/MethodHandles$Lookup", holder));
    }

    static void findHandle(Call call, boolean isStatic) {
        Field field = ClassNatives.field(call.type(1), call.text(2));
        if (field.isStatic != isStatic || !field.node.desc.equals(call.type(FIELD_TYPE).descriptor())) {
            throw NotFollowed.operation("a VarHandle for a field of another kind or type");
        }
        requireAccess((JavaClass) call.object(0).peer, field);
        call.give(AtomicNatives.handle(call, field));
    }

    /** Makes the checks of {@code newUpdater}. */
    static void updaterHandle(Call call) {
        Field field = ClassNatives.field(call.type(0), call.text(1));
        if (field.owner != call.type(0) || field.isStatic || !field.node.desc.equals(call.type(2).descriptor())) {
            throw NotFollowed.operation("an updater of a field that is inherited, static or of another type");
        }
        requireAccess(TrustedCode.requester(call.run), field);
        if (!field.isVolatile) {
            throw new Fault(Fault.Kind.ILLEGAL_ARGUMENT, "Must be volatile type");
        }
        call.give(AtomicNatives.handle(call, field));
    }

    static void declaredField(Call call) {
        Field field = ClassNatives.field(call.type(0), call.text(1));
        if (field.owner != call.type(0)) {
            throw NotFollowed.operation("getDeclaredField for an inherited field");
        }
        call.give(ObjectNatives.opaque(call, "java/lang/reflect/Field", field));
    }

    /** For a handle's access to a field. The arguments from the slot {@code first} on are {@code count} operands. */
    static void requireFit(Call call, Field field, Obj holder, int first, int count) {
        if (TrustedCode.requester(call.run).isJdk()) {
            return;
        }
        if (field.isFinal && count > 0 || !field.isStatic && !holder.type.isSubtypeOf(field.owner)) {
            throw NotFollowed.operation("a handle that writes a final field, or is used on an object of another class,");
        }
        if (field.type == Field.REFERENCE && count > 0) {
            String name = Type.getType(field.node.desc).getInternalName();
            requireInstances(call, call.run.machine.classes.named(name), first, count);
        }
    }

    /** The same for an element of an array. */
    static void requireFit(Call call, JavaClass arrayType, Obj array, int first, int count) {
        if (!array.type.isSubtypeOf(arrayType)) {
            throw NotFollowed.operation("a handle that is used on an array of another type");
        }
        if (!array.type.component.isPrimitive()) {
            requireInstances(call, array.type.component, first, count);
        }
    }

    private static void requireInstances(Call call, JavaClass type, int first, int count) {
        for (int slot = first; slot < first + count; slot++) {
            if (call.ref(slot) instanceof Obj operand && !operand.type.isSubtypeOf(type)) {
                throw NotFollowed.operation("a handle that is given a value of another class");
            }
        }
    }

    private static void requireAccess(JavaClass from, Field field) {
        if (!from.isJdk() && !canAccess(from, field)) {
            throw NotFollowed.operation("a handle or updater for a field that its maker cannot access");
        }
    }

    /** JVMS 5.4.4. */
    private static boolean canAccess(JavaClass from, Field field) {
        int flags = field.node.access;
        if ((flags & ACC_PRIVATE) != 0) {
            return nestOf(from).equals(nestOf(field.owner));
        }
        return (flags & ACC_PUBLIC) != 0 || from.packageName().equals(field.owner.packageName())
                || (flags & ACC_PROTECTED) != 0 && from.isSubtypeOf(field.owner);
    }

    private static String nestOf(JavaClass type) {
        return type.node.nestHostClass != null ? type.node.nestHostClass : type.name;
    }
}
