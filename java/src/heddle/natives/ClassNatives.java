package heddle.natives;

import heddle.program.Field;
import heddle.program.JavaClass;
import heddle.program.NotFollowed;
import heddle.vm.Call;
import heddle.vm.Fault;
import heddle.vm.Intrinsic;
import heddle.vm.Obj;
import heddle.vm.Strings;
import heddle.wire.GapKind;
import heddle.wire.MemoryOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InnerClassNode;

/** What a {@code Class} knows of its place among classes, and the parts of its initialisation. */
final class ClassNatives implements Opcodes {
    /** The slot of a class's statics that holds the state of its initialisation. */
    private static final int STATE_SLOT = 0;
    /** The flags that a class can have in Java. */
    private static final int CLASS_FLAGS = 0x7fff & ~ACC_SUPER;
    private static final InnerClassNode NOT_NESTED = new InnerClassNode(null, null, null, 0);

    private ClassNatives() {}

    static Intrinsic ofClass(String name) {
        return switch (name) {
            case "getName" -> call -> giveInterned(call, nameOf(call.type(0)));
            case "getSimpleBinaryName0" -> call -> giveInterned(call, nestingOf(call).innerName);
            case "isArray" -> call -> call.give(call.type(0).isArray());
            case "isPrimitive" -> call -> call.give(call.type(0).isPrimitive());
            case "isInterface" -> call -> call.give(call.type(0).is(ACC_INTERFACE));
            case "isHidden" -> call -> call.give(call.type(0).isHidden());
            case "isRecord0" -> call -> call.give(call.type(0).is(ACC_RECORD));
            case "isInstance" ->
                    call -> call.give(call.nullable(1) != null && call.object(1).type.isSubtypeOf(call.type(0)));
            case "isAssignableFrom" -> call -> call.give(call.type(1).isSubtypeOf(call.type(0)));
            case "getModifiers" -> call -> call.give(modifiersOf(call.type(0)));
            case "getSuperclass" -> call -> call.give(call.type(0).is(ACC_INTERFACE) ? null : call.type(0).superclass);
            case "getInterfaces0" -> call -> call.give(mirrorsOf(call, call.type(0).interfaces));
            case "getDeclaringClass0" -> call -> call.give(related(call, nestingOf(call).outerName));
            case "getDeclaredClasses0" -> ClassNatives::declaredClasses;
            case "getEnclosingMethod0" -> ClassNatives::enclosingMethod;
            case "getNestHost0" -> call -> call.give(nestHostOf(call, call.type(0)));
            case "getNestMembers0" -> ClassNatives::nestMembers;
            case "getPermittedSubclasses0" -> ClassNatives::permittedSubclasses;
            case "getClassFileVersion0" -> call -> call.give(call.type(0).node.version);
            case "getClassAccessFlagsRaw0" -> call -> call.give(call.type(0).node.access & CLASS_FLAGS);
            case "desiredAssertionStatus" -> call -> call.give(!call.type(0).isJdk());
            case "getPrimitiveClass" -> call -> call.give(call.run.machine.classes.primitive(call.text(0)));
            default -> ReflectionNatives.ofClass(name);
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
            case "blank" -> call -> call.give(call.run.allocate(call.type(0)));
            case "blankCopy" -> call -> call.give(call.run.allocate(call.object(0).type, call.object(0).length()));
            case "slotCount" -> call -> call.give(call.object(0).length());
            case "readSlot" -> ObjectNatives::readSlot;
            case "writeSlot" -> ObjectNatives::writeSlot;
            default -> null;
        };
    }

    private static void giveInterned(Call call, String text) {
        call.give(text == null ? null : call.run.machine.strings.intern(text));
    }

    /** As in HotSpot, a hidden class has a number after its name. */
    private static String nameOf(JavaClass type) {
        boolean isNumbered = type.definition != null && type.definition.isHidden();
        return isNumbered ? String.format("%s/0x%016x", type, type.identity.hashCode()) : type.toString();
    }

    private static InnerClassNode nestingOf(Call call) {
        return Objects.requireNonNullElse(call.type(0).file().nesting(), NOT_NESTED);
    }

    private static int modifiersOf(JavaClass type) {
        if (type.isArray()) {
            return modifiersOf(type.component) & (ACC_PUBLIC | ACC_PROTECTED | ACC_PRIVATE) | ACC_ABSTRACT | ACC_FINAL;
        }
        for (InnerClassNode inner : type.node.innerClasses) {
            if (inner.name.equals(type.name)) {
                return inner.access & CLASS_FLAGS;
            }
        }
        return type.node.access & CLASS_FLAGS;
    }

    /** A class that the receiver's file names; null for null. */
    private static JavaClass related(Call call, String name) {
        return name == null ? null : call.run.loaders.resolve(call.type(0), name);
    }

    private static void giveRelated(Call call, List<String> names) {
        List<JavaClass> types = new ArrayList<>();
        for (String name : names) {
            types.add(related(call, name));
        }
        call.give(mirrorsOf(call, types));
    }

    static Obj mirrorsOf(Call call, List<JavaClass> types) {
        List<Obj> mirrors = new ArrayList<>();
        for (JavaClass type : types) {
            mirrors.add(call.run.machine.mirrorOf(type));
        }
        return call.array("java/lang/Class", mirrors);
    }

    private static void declaredClasses(Call call) {
        List<String> names = new ArrayList<>();
        for (InnerClassNode inner : call.type(0).file().node.innerClasses) {
            if (call.type(0).name.equals(inner.outerName)) {
                names.add(inner.name);
            }
        }
        giveRelated(call, names);
    }

    private static void enclosingMethod(Call call) {
        ClassNode node = call.type(0).file().node;
        if (node.outerClass != null) {
            Strings strings = call.run.machine.strings;
            call.give(call.array("java/lang/Object", Arrays.asList(call.run.machine.mirrorOf(related(call, node.outerClass)),
                    strings.make(call.run, node.outerMethod), strings.make(call.run, node.outerMethodDesc))));
        }
    }

    static JavaClass nestHostOf(Call call, JavaClass type) {
        if (type.host != null) {
            return nestHostOf(call, type.host);
        }
        if (type.isHidden()) {
            return Objects.requireNonNullElse(type.definition.nestHost(), type);
        }
        return type.node.nestHostClass == null ? type : call.run.loaders.resolve(type, type.node.nestHostClass);
    }

    private static void nestMembers(Call call) {
        JavaClass host = nestHostOf(call, call.type(0));
        List<String> names = new ArrayList<>(List.of(host.name));
        names.addAll(Objects.requireNonNullElse(host.node.nestMembers, List.of()));
        giveRelated(call, names);
    }

    private static void permittedSubclasses(Call call) {
        if (call.type(0).node.permittedSubclasses != null) {
            giveRelated(call, call.type(0).node.permittedSubclasses);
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

    static void initialize(Call call, JavaClass type) {
        if (call.run.interpreter.calls.ensureInitialized(type)) {
            call.give(type);
        }
    }

    static void allocateInstance(Call call, JavaClass type) {
        if (type.is(ACC_ABSTRACT | ACC_INTERFACE)) {
            throw new Fault(Fault.Kind.INSTANTIATION, type.toString());
        }
        if (call.run.interpreter.calls.ensureInitialized(type)) {
            call.give(call.run.allocate(type));
        }
    }

    /** Of a class that each run initialises, only what the running thread knows. */
    static boolean isInitialized(Call call, JavaClass type) {
        return call.run.interpreter.calls.isUsable(type);
    }

    static Field field(JavaClass owner, String name) {
        Field field = owner.findField(name, null);
        if (field == null) {
            throw new NotFollowed(GapKind.FIELD_MISSING, owner + "." + name);
        }
        return field;
    }
}
