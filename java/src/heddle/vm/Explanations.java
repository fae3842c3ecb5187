package heddle.vm;

import heddle.program.Field;
import heddle.program.JavaClass;
import heddle.wire.Event;
import heddle.wire.Trace;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Type;

/**
 * What only a person needs to know of a run: the names of the fields and locks that its steps are about, and where
 * their objects were made. A run has one only under {@code Recording::explain}.
 */
final class Explanations {
    private record Allocation(int thread, int[] stack) {}

    /** A long run makes more objects than the JVM could keep stacks for. The later ones go by their type alone. */
    private static final int MAX_ALLOCATIONS = 1 << 20;
    private static final Allocation UNKNOWN = new Allocation(Event.NONE, new int[0]);

    private final Run run;
    /** By the object's address. */
    private final Map<Long, Allocation> allocations = new HashMap<>();
    /** By the object's address, the first of the user's {@code static final} fields that held it. */
    private final Map<Long, String> constants = new HashMap<>();
    private final Set<Long> listed = new HashSet<>();
    private Allocation latest = UNKNOWN;

    Explanations(Run run) {
        this.run = run;
    }

    void noteAllocation(long address) {
        if (allocations.size() == MAX_ALLOCATIONS) {
            return;
        }
        int[] stack = run.current.stack();
        if (latest.thread() != run.current.id || !Arrays.equals(latest.stack(), stack)) {
            latest = new Allocation(run.current.id, stack);
        }
        allocations.put(address, latest);
    }

    void noteConstant(Field field, Object value) {
        if (value instanceof Obj object && field.owner.origin == JavaClass.Origin.USER) {
            constants.putIfAbsent(object.address, nameOf(field.owner) + "." + field.node.name);
        }
    }

    /** Lists what the effect accesses, and the objects that it reads or stores references to. */
    void list(Effect effect) {
        if (effect.object != null) {
            Trace.Range slot = new Trace.Range(effect.object.addressOf(effect.slot), Memory.sizeOf(effect.type));
            list(effect.object, slot, memberOf(effect.object, effect.slot), styleOf(effect.type));
            listWhole(effect.foundRef);
            listWhole(effect.storedRef);
        }
        if (effect.syncObject != null && effect.syncObject.holder != null) {
            list(effect.syncObject.holder, new Trace.Range(effect.syncObject.address, 1), "", Trace.Style.SIGNED_INTEGER);
        }
    }

    private void listWhole(Object value) {
        if (value instanceof Obj object) {
            list(object, new Trace.Range(object.address, 1), "", Trace.Style.SIGNED_INTEGER);
        }
    }

    private void list(Obj object, Trace.Range range, String member, Trace.Style style) {
        if (!listed.add(range.address())) {
            return;
        }
        String ownName = ownNameOf(object);
        Allocation allocation = ownName == null ? allocations.getOrDefault(object.address, UNKNOWN) : UNKNOWN;
        run.trace.objects.add(new Trace.MemoryObject(range, object.address, ownName == null, allocation.thread(),
                allocation.stack(), ownName == null ? nameOf(object.type) : ownName, member, style));
    }

    /** Null if the object has to go by its type and its line. */
    private String ownNameOf(Obj object) {
        if (isStatics(object)) {
            return nameOf(object.type);
        }
        if (object.peer instanceof JavaClass mirrored && object.type.name.equals("java/lang/Class")) {
            return nameOf(mirrored) + ".class";
        }
        return constants.get(object.address);
    }

    private static boolean isStatics(Obj object) {
        return object.address == Addresses.regionOfClass(object.type);
    }

    private static String nameOf(JavaClass type) {
        if (type.isArray()) {
            return nameOf(type.component);
        }
        if (type.isPrimitive()) {
            return Type.getType(type.descriptor()).getClassName();
        }
        String name = type.name.substring(type.name.lastIndexOf('/') + 1);
        // A lock of the JDK's keeps its state in a nested class.
        boolean isState = type.isJdk() && name.contains("$") && name.endsWith("Sync");
        if (isState) {
            return name.substring(0, name.indexOf('$'));
        }
        return type.isJdk() || type.simpleName().isEmpty() ? name.replace('$', '.') : type.simpleName();
    }

    private static String memberOf(Obj object, int slot) {
        if (object.type.isArray()) {
            return "[" + slot + "]";
        }
        boolean isStatic = isStatics(object);
        for (JavaClass type = object.type; type != null; type = isStatic ? null : type.superclass) {
            for (Field field : type.fields) {
                if (field.isStatic == isStatic && field.slot == slot) {
                    return "." + field.node.name;
                }
            }
        }
        // The state of a class's initialisation has no field.
        return ".<clinit>";
    }

    private static Trace.Style styleOf(char type) {
        return switch (type) {
            case Field.REFERENCE -> Trace.Style.POINTER;
            case 'Z' -> Trace.Style.BOOLEAN;
            case 'F', 'D' -> Trace.Style.FLOATING;
            default -> Trace.Style.SIGNED_INTEGER;
        };
    }
}
