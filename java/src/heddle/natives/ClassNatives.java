package heddle.natives;

import heddle.program.Field;
import heddle.program.JavaClass;
import heddle.program.NotFollowed;
import heddle.vm.Call;
import heddle.vm.Intrinsic;
import heddle.vm.Obj;
import heddle.wire.GapKind;
import heddle.wire.MemoryOrder;
import org.objectweb.asm.Opcodes;

/** The little reflection that heddle has, and the parts of a class's initialisation. */
final class ClassNatives implements Opcodes {
    /** The slot of a class's statics that holds the state of its initialisation. */
    private static final int STATE_SLOT = 0;

    private ClassNatives() {}

    static Intrinsic ofClass(String name) {
        return switch (name) {
            case "getName" -> call -> call.give(call.run.machine.strings.intern(call.type(0).toString()));
            case "getSimpleName" -> call -> call.give(call.run.machine.strings.intern(call.type(0).simpleName()));
            case "isArray" -> call -> call.give(call.type(0).isArray());
            case "isPrimitive" -> call -> call.give(call.type(0).isPrimitive());
            case "isInterface" -> call -> call.give(call.type(0).is(ACC_INTERFACE));
            case "isEnum" -> call -> call.give(call.type(0).is(ACC_ENUM)
                    && call.type(0).superclass.name.equals("java/lang/Enum"));
            case "isInstance" ->
                    call -> call.give(call.nullable(1) != null && call.object(1).type.isSubtypeOf(call.type(0)));
            case "isAssignableFrom" -> call -> call.give(call.type(1).isSubtypeOf(call.type(0)));
            case "getComponentType", "componentType" -> call -> call.give(call.type(0).component);
            case "getSuperclass" -> call -> call.give(call.type(0).is(ACC_INTERFACE) ? null : call.type(0).superclass);
            case "desiredAssertionStatus" -> call -> call.give(!call.type(0).isJdk());
            case "getPrimitiveClass" -> call -> call.give(call.run.machine.classes.primitive(call.text(0)));
            case "getDeclaredField" -> Lookups::declaredField;
            case "getClassLoader" -> ClassNatives::loaderOfClass;
            default -> null;
        };
    }

    static Intrinsic ofVm(String name) {
        return switch (name) {
            case "initializationState" -> ClassNatives::readState;
            case "setInitializationState" -> ClassNatives::writeState;
            case "initializationLock" -> call -> call.give(staticsOf(call));
            case "noteInitialized" -> call -> call.run.interpreter.calls.noteInitialized(call.type(0), call.rawBoolean(1));
            case "initializeSupertypes" -> ClassNatives::initializeSupertypes;
            case "runInitializer" -> call -> call.dropArgumentsFor(call.type(0).initializer());
            case "enumValues" -> ClassNatives::enumValues;
            case "fieldHandle" -> call -> call.give(AtomicNatives.handle(call, field(call.type(0), call.text(1))));
            case "updaterHandle" -> Lookups::updaterHandle;
            case "canonicalName" -> ClassNatives::canonicalName;
            case "blank" -> call -> call.give(call.run.allocate(call.type(0)));
            case "blankCopy" -> call -> call.give(call.run.allocate(call.object(0).type, call.object(0).length()));
            case "slotCount" -> call -> call.give(call.object(0).length());
            case "readSlot" -> ObjectNatives::readSlot;
            case "writeSlot" -> ObjectNatives::writeSlot;
            default -> null;
        };
    }

    private static void canonicalName(Call call) {
        String name = call.type(0).canonicalName();
        if (name != null) {
            call.give(call.run.machine.strings.intern(name));
        }
    }

    private static Obj staticsOf(Call call) {
        return call.run.machine.staticsOf(call.type(0));
    }

    private static void readState(Call call) {
        call.run.memory.read(staticsOf(call), STATE_SLOT, 'I', MemoryOrder.SEQ_CST, true);
        call.giveRead();
    }

    private static void writeState(Call call) {
        call.run.memory.write(staticsOf(call), STATE_SLOT, 'I', MemoryOrder.SEQ_CST, true, call.raw(1), null);
    }

    /** The call is executed again after each supertype that has to be initialised. */
    private static void initializeSupertypes(Call call) {
        for (JavaClass first : call.type(0).initializedFirst()) {
            if (!call.run.interpreter.calls.ensureInitialized(first)) {
                return;
            }
        }
    }

    private static void enumValues(Call call) {
        JavaClass type = call.type(0);
        if (call.run.interpreter.calls.ensureInitialized(type)) {
            call.dropArgumentsFor(type.methods.get("values()[" + type.descriptor()));
        }
    }

    /** Hash maps ask by reflection whether a key's class is declared as {@code class C implements Comparable<C>}. */
    static void comparableClassFor(Call call) {
        if (call.nullable(0) == null) {
            return;
        }
        JavaClass type = call.object(0).type;
        String signature = type.node.signature;
        if (signature != null && signature.contains("Ljava/lang/Comparable<" + type.descriptor() + ">;")) {
            call.give(type);
        }
    }

    static void initialize(Call call, JavaClass type) {
        if (call.run.interpreter.calls.ensureInitialized(type)) {
            call.give(type);
        }
    }

    /** The JDK's classes, and arrays of them, have none. */
    private static void loaderOfClass(Call call) {
        JavaClass type = call.type(0);
        while (type.isArray()) {
            type = type.component;
        }
        if (!type.isPrimitive() && !type.isJdk()) {
            classLoader(call);
        }
    }

    /** A loader that can be passed around, but not asked for anything. */
    static void classLoader(Call call) {
        call.give(call.run.machine.singleton("java/lang/ClassLoader"));
    }

    static Field field(JavaClass owner, String name) {
        Field field = owner.findField(name, null);
        if (field == null) {
            throw new NotFollowed(GapKind.FIELD_MISSING, owner + "." + name);
        }
        return field;
    }
}
