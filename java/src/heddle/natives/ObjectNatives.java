package heddle.natives;

import heddle.program.Field;
import heddle.program.JavaClass;
import heddle.vm.Call;
import heddle.vm.Fault;
import heddle.vm.Frame;
import heddle.vm.Machine;
import heddle.vm.Memory;
import heddle.vm.Obj;
import heddle.vm.Symbols;
import heddle.wire.Expr;
import heddle.wire.MemoryOrder;
import heddle.wire.Op;

/** Identity, cloning and arrays. */
final class ObjectNatives {
    private ObjectNatives() {}

    /** An object of a class whose own code never runs. */
    static Obj opaque(Call call, String type, Object peer) {
        Obj object = call.run.allocate(call.run.machine.classes.named(type), 0);
        object.peer = peer;
        return object;
    }

    static void identityHash(Call call) {
        Obj object = call.nullable(0);
        if (object != null && object.isSymbolicBox) {
            call.run.symbols.concretize("the identity of a boxed value");
        }
        // Each new object has another code, so a loop that asks for them is not idle.
        call.run.current.noteProgress();
        call.run.addAssumption("one set of identity hash codes");
        call.give(object == null ? 0 : Machine.mix(object.address) >>> Integer.SIZE + 1 | 1);
    }

    static Obj array(Obj object) {
        if (object.type.component == null) {
            throw new Fault("illegalArgument", "Argument is not an array");
        }
        return object;
    }

    static void newArray(Call call) {
        if (!call.run.symbols.check(Op.SLE, Integer.SIZE, 0, null, call.raw(1), call.ref(1))) {
            throw new Fault("negativeSize", String.valueOf(call.raw(1)));
        }
        call.give(call.run.allocate(call.run.machine.classes.arrayOf(call.type(0)), (int) call.pinned(1)));
    }

    static void cloneObject(Call call) {
        Obj original = call.object(0);
        if (!original.type.isSubtypeOf(call.run.machine.classes.named("java/lang/Cloneable"))) {
            throw new Fault("cloneNotSupported", original.type.toString());
        }
        if (call.run.memory.needsSteps(original, 0, original.length())) {
            call.passTo("Copies", "cloneBySlot");
            return;
        }
        Obj copy = call.run.allocate(original.type, original.length());
        for (int slot = 0; slot < copy.length(); slot++) {
            call.run.memory.read(original, slot, typeOf(original, slot), MemoryOrder.PLAIN,
                    original.type.component == null || isQuiet(call));
            copy.values[slot] = call.run.memory.value;
            copy.refs[slot] = call.run.memory.ref;
        }
        call.give(copy);
    }

    static void arrayCopy(Call call) {
        Obj source = call.object(0);
        Obj target = call.object(2);
        JavaClass from = source.type.component;
        JavaClass to = target.type.component;
        if (from == null || to == null || from.type != to.type) {
            throw new Fault("arrayStore", "arraycopy: type mismatch");
        }
        requireWithin(call, 1, source);
        requireWithin(call, 3, target);
        int sourceStart = (int) call.pinned(1);
        int targetStart = (int) call.pinned(3);
        int length = (int) call.pinned(4);
        Memory memory = call.run.memory;
        if (memory.needsSteps(source, sourceStart, length) || memory.needsSteps(target, targetStart, length)) {
            call.passTo("Copies", "copyBySlot");
            return;
        }
        boolean isQuiet = isQuiet(call);
        for (int done = 0; done < length; done++) {
            int offset = source == target && sourceStart < targetStart ? length - 1 - done : done;
            memory.read(source, sourceStart + offset, from.type, MemoryOrder.PLAIN, isQuiet);
            writeSlot(memory, target, targetStart + offset, isQuiet, memory.value, memory.ref);
        }
    }

    /** The range that starts at this argument and has the call's length. */
    private static void requireWithin(Call call, int start, Obj array) {
        Symbols symbols = call.run.symbols;
        Expr room = call.ref(start) == null ? null
                : symbols.apply(Op.SUB, symbols.constant(array.length() + 1L, Integer.SIZE), call.expr(start));
        if (!symbols.check(Op.ULT, Integer.SIZE, call.raw(start), call.ref(start), array.length() + 1L, null)
                || !symbols.check(Op.ULT, Integer.SIZE, call.raw(4), call.ref(4), array.length() + 1L - call.raw(start),
                        room)) {
            throw new Fault("arrayIndex", "arraycopy: out of bounds for length " + array.length());
        }
    }

    /** By the code that asked for the copy, past the helpers that only pass it on. */
    private static boolean isQuiet(Call call) {
        Frame frame = call.run.current.frame;
        while (frame.caller != null && (frame.method.owner.name.equals("java/util/Arrays")
                || frame.method.owner.name.equals("heddle/models/Copies"))) {
            frame = frame.caller;
        }
        return frame.method.owner.racesQuietly;
    }

    /** Leaves the slot's contents, whatever their type, as a long. */
    static void readSlot(Call call) {
        Obj object = call.object(0);
        int slot = (int) call.raw(1);
        Memory memory = call.run.memory;
        if (memory.read(object, slot, typeOf(object, slot), MemoryOrder.PLAIN,
                object.type.component == null || isQuiet(call))) {
            call.give(memory.value, memory.ref);
        }
    }

    static void writeSlot(Call call) {
        writeSlot(call.run.memory, call.object(0), (int) call.raw(1), isQuiet(call), call.raw(2), call.ref(2));
    }

    private static void writeSlot(Memory memory, Obj object, int slot, boolean isQuiet, long value, Object ref) {
        if (object.type.component != null && ref instanceof Obj element
                && !element.type.isSubtypeOf(object.type.component)) {
            throw new Fault("arrayStore", "arraycopy: element type mismatch");
        }
        memory.write(object, slot, typeOf(object, slot), MemoryOrder.PLAIN, isQuiet, value, ref);
    }

    private static char typeOf(Obj object, int slot) {
        for (JavaClass each = object.type; each != null; each = each.superclass) {
            for (Field field : each.fields) {
                if (!field.isStatic && field.slot == slot) {
                    return field.type;
                }
            }
        }
        return object.type.component.type;
    }
}
