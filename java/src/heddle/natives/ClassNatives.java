package heddle.natives;

import heddle.program.Field;
import heddle.program.JavaClass;
import heddle.program.NotFollowed;
import heddle.vm.Call;
import heddle.vm.Intrinsic;
import heddle.vm.Memory;
import heddle.wire.MemoryOrder;
import org.objectweb.asm.Opcodes;

/** The little reflection that heddle has, and the parts of a class's initialisation. */
final class ClassNatives implements Opcodes {
    private ClassNatives() {}

    static Intrinsic ofClass(String name) {
        return switch (name) {
            case "getName" -> call -> call.give(call.run.machine.strings.intern(call.type(0).toString()));
            case "getSimpleName" -> call -> call.give(call.run.machine.strings.intern(call.type(0).simpleName()));
            case "isArray" -> call -> call.give(call.type(0).component != null);
            case "isPrimitive" -> call -> call.give(call.type(0).type != 'L');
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
            case "getDeclaredField" ->
                    call -> call.give(ObjectNatives.opaque(call, "java/lang/reflect/Field", field(call, 0, 1)));
            case "getClassLoader" -> ClassNatives::classLoader;
            default -> null;
        };
    }

    static Intrinsic ofVm(String name) {
        return switch (name) {
            case "initializationState" -> call -> {
                Memory memory = call.run.memory;
                memory.read(call.run.machine.staticsOf(call.type(0)), 0, 'I', MemoryOrder.SEQ_CST, true);
                call.give(memory.value, memory.ref);
            };
            case "setInitializationState" -> call -> call.run.memory.write(call.run.machine.staticsOf(call.type(0)), 0,
                    'I', MemoryOrder.SEQ_CST, true, call.raw(1), null);
            case "initializationLock" -> call -> call.give(call.run.machine.staticsOf(call.type(0)));
            case "noteInitialized" -> call -> call.run.interpreter.calls.noteInitialized(call.type(0), call.raw(1) != 0);
            case "initializeSupertypes" -> call -> {
                for (JavaClass first : call.type(0).initializedFirst()) {
                    if (!call.run.interpreter.calls.isUsable(first)) {
                        return;
                    }
                }
            };
            case "runInitializer" -> call -> call.dropArgumentsFor(call.type(0).initializer());
            case "enumValues" -> call -> {
                JavaClass type = call.type(0);
                if (call.run.interpreter.calls.isUsable(type)) {
                    call.dropArgumentsFor(type.methods.get("values()[" + type.descriptor()));
                }
            };
            case "fieldHandle" -> call -> call.give(AtomicNatives.handle(call, field(call, 0, 1)));
            case "blank" -> call -> call.give(call.run.allocate(call.type(0)));
            case "blankCopy" -> call -> call.give(call.run.allocate(call.object(0).type, call.object(0).length()));
            case "slotCount" -> call -> call.give(call.object(0).length());
            case "readSlot" -> ObjectNatives::readSlot;
            case "writeSlot" -> ObjectNatives::writeSlot;
            default -> null;
        };
    }

    /** Whether it is declared as {@code class C implements Comparable<C>}, which hash maps ask by reflection. */
    static boolean comparesWithItself(JavaClass type) {
        return type.node.signature != null
                && type.node.signature.contains("Ljava/lang/Comparable<" + type.descriptor() + ">;");
    }

    static void initialize(Call call, JavaClass type) {
        if (call.run.interpreter.calls.isUsable(type)) {
            call.give(type);
        }
    }

    /** One that can be passed around, but not asked for anything. */
    static void classLoader(Call call) {
        call.give(call.run.machine.singleton("java/lang/ClassLoader"));
    }

    static Field field(Call call, int typeSlot, int nameSlot) {
        Field field = call.type(typeSlot).findField(call.text(nameSlot), null);
        if (field == null) {
            throw new NotFollowed("the field " + call.type(typeSlot) + "." + call.text(nameSlot) + " is missing");
        }
        return field;
    }
}
