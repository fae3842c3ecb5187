package heddle.debug;

import heddle.program.Field;
import heddle.program.Instruction;
import heddle.program.JavaClass;
import heddle.program.Method;
import heddle.vm.Deferred;
import heddle.vm.Frame;
import heddle.vm.Machine;
import heddle.vm.Obj;
import heddle.vm.Run;
import heddle.vm.VmThread;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LocalVariableNode;

/** Answers the JDWP commands that only look at the program. */
final class Inspector {
    private static final int JAVA_RELEASE = 17;
    /** Fields, methods, objects, types and frames. */
    private static final int KINDS_OF_ID = 5;
    private static final int CAPABILITIES = 7;
    private static final int NEW_CAPABILITIES = 32;
    private static final String NO_GENERIC_SIGNATURE = "";
    // JDWP's ClassStatus, ThreadStatus and SuspendStatus.
    private static final int PREPARED_AND_INITIALIZED = 7;
    private static final int RUNNING = 1;
    private static final int WAITING = 4;
    private static final int SUSPENDED = 1;
    // JDWP's TypeTag.
    private static final int CLASS_TYPE = 1;
    private static final int INTERFACE_TYPE = 2;
    private static final int ARRAY_TYPE = 3;
    // JDWP's Tag, where that is no type letter.
    private static final char ARRAY_TAG = '[';
    private static final char STRING_TAG = 's';
    private static final char THREAD_TAG = 't';

    Run run;
    private final Machine machine;
    /** All that has been given an id, which counts from 1. */
    private final List<Object> identified = new ArrayList<>();
    private final Map<Object, Integer> ids = new IdentityHashMap<>();
    /** Stands for the one thread group. */
    private final Object group = new Object();

    Inspector(Machine machine) {
        this.machine = machine;
    }

    long idOf(Object subject) {
        if (subject == null) {
            return Packet.NULL_ID;
        }
        if (!ids.containsKey(subject)) {
            identified.add(subject);
            ids.put(subject, identified.size());
        }
        return ids.get(subject);
    }

    /** Reads an id, and returns what it stands for. */
    <T> T read(Packet packet, Class<T> kind) {
        long id = packet.in.getLong();
        Object subject = id >= 1 && id <= identified.size() ? identified.get((int) id - 1) : null;
        if (!kind.isInstance(subject)) {
            throw new Packet.Refusal(Packet.Refusal.INVALID_OBJECT);
        }
        return kind.cast(subject);
    }

    VmThread readThread(Packet packet) {
        return (VmThread) read(packet, Obj.class).peer;
    }

    private JavaClass readType(Packet packet) {
        return read(packet, JavaClass.class);
    }

    private Method readMethod(Packet packet) {
        readType(packet);
        return read(packet, Method.class);
    }

    private Frame readFrame(Packet packet) {
        readThread(packet);
        return read(packet, Frame.class);
    }

    void answer(Command command, Packet packet) {
        switch (command) {
            case VM_VERSION -> packet.string("heddle").integer(JAVA_RELEASE).integer(0)
                    .string(String.valueOf(JAVA_RELEASE)).string("heddle");
            case VM_CLASSES_BY_SIGNATURE -> putClassesWith(packet.readString(), packet);
            case VM_ALL_CLASSES_WITH_GENERIC -> packet.list(machine.classes.loaded(), type -> putType(packet, type)
                    .string(type.descriptor()).string(NO_GENERIC_SIGNATURE).integer(PREPARED_AND_INITIALIZED));
            case VM_ALL_THREADS -> putThreads(packet);
            case VM_TOP_LEVEL_THREAD_GROUPS -> packet.integer(1).id(idOf(group));
            case VM_ID_SIZES -> Collections.nCopies(KINDS_OF_ID, Long.BYTES).forEach(packet::integer);
            case VM_CAPABILITIES -> packet.zeros(CAPABILITIES);
            case VM_CAPABILITIES_NEW -> packet.zeros(NEW_CAPABILITIES);
            case VM_CLASS_PATHS -> packet.string("").integer(0).integer(0);
            case VM_SUSPEND, VM_DISPOSE_OBJECTS, OBJECT_DISABLE_COLLECTION, OBJECT_ENABLE_COLLECTION -> {
                // The program is suspended already, and nothing is ever collected.
            }

            case TYPE_SIGNATURE -> packet.string(readType(packet).descriptor());
            case TYPE_SIGNATURE_WITH_GENERIC -> packet.string(readType(packet).descriptor()).string(NO_GENERIC_SIGNATURE);
            case TYPE_CLASS_LOADER, GROUP_PARENT -> packet.id(Packet.NULL_ID);
            case TYPE_MODIFIERS -> packet.integer(readType(packet).node.access);
            case TYPE_GET_VALUES -> {
                readType(packet);
                putFields(packet, null);
            }
            case TYPE_SOURCE_FILE -> packet.string(present(readType(packet).node.sourceFile));
            case TYPE_SOURCE_DEBUG_EXTENSION -> throw new Packet.Refusal(Packet.Refusal.ABSENT_INFORMATION);
            case TYPE_STATUS -> packet.integer(PREPARED_AND_INITIALIZED);
            case TYPE_INTERFACES -> packet.list(readType(packet).interfaces, each -> packet.id(idOf(each)));
            case TYPE_FIELDS_WITH_GENERIC -> packet.list(readType(packet).fields,
                    field -> putMember(packet, field, field.node.name, field.node.desc, field.node.access));
            case TYPE_METHODS_WITH_GENERIC -> packet.list(readType(packet).methods.values(),
                    method -> putMember(packet, method, method.name, method.descriptor, method.access));
            case CLASS_SUPERCLASS -> packet.id(idOf(readType(packet).superclass));
            case METHOD_LINE_TABLE -> putLineTable(packet, readMethod(packet));
            case METHOD_VARIABLE_TABLE_WITH_GENERIC -> putVariableTable(packet, readMethod(packet));

            case OBJECT_REFERENCE_TYPE -> putType(packet, read(packet, Object.class) instanceof Obj object ? object.type
                    : machine.classes.named("java/lang/ThreadGroup"));
            case OBJECT_GET_VALUES -> putFields(packet, read(packet, Obj.class));
            case OBJECT_IS_COLLECTED -> packet.tag(0);
            case STRING_VALUE -> packet.string(machine.strings.read(read(packet, Obj.class)));
            case ARRAY_LENGTH -> packet.integer(read(packet, Obj.class).length());
            case ARRAY_GET_VALUES -> putElements(packet, read(packet, Obj.class));

            case THREAD_NAME -> packet.string(nameOf(readThread(packet)));
            case THREAD_STATUS -> packet.integer(readThread(packet).isWaiting() ? WAITING : RUNNING).integer(SUSPENDED);
            case THREAD_GROUP -> packet.id(idOf(group));
            case THREAD_FRAMES -> putFrames(packet, framesOf(readThread(packet)));
            case THREAD_FRAME_COUNT -> packet.integer(framesOf(readThread(packet)).size());
            case THREAD_SUSPEND_COUNT -> packet.integer(1);
            case GROUP_NAME -> packet.string("main");
            case GROUP_CHILDREN -> putThreads(packet).integer(0);
            case FRAME_GET_VALUES -> putLocals(packet, readFrame(packet));
            case FRAME_THIS_OBJECT -> putReceiver(packet, readFrame(packet));
            default -> throw new Packet.Refusal(Packet.Refusal.NOT_IMPLEMENTED);
        }
    }

    /** A thread's frames, without heddle's own. */
    static List<Frame> framesOf(VmThread thread) {
        List<Frame> frames = new ArrayList<>();
        for (Frame frame = thread.frame; frame != null; frame = frame.caller) {
            if (!frame.method.isModel && !frame.method.owner.is(Opcodes.ACC_SYNTHETIC)) {
                frames.add(frame);
            }
        }
        return frames;
    }

    private static String nameOf(VmThread thread) {
        return thread.id == VmThread.MAIN ? "main" : "thread " + thread.id;
    }

    private static <T> T present(T information) {
        if (information == null) {
            throw new Packet.Refusal(Packet.Refusal.ABSENT_INFORMATION);
        }
        return information;
    }

    private void putClassesWith(String signature, Packet packet) {
        packet.list(machine.classes.loaded().stream().filter(type -> type.descriptor().equals(signature)).toList(),
                type -> putType(packet, type).integer(PREPARED_AND_INITIALIZED));
    }

    private void putMember(Packet packet, Object member, String name, String descriptor, int access) {
        packet.id(idOf(member)).string(name).string(descriptor).string(NO_GENERIC_SIGNATURE).integer(access);
    }

    /** A code index is the position of a decoded instruction. */
    private static void putLineTable(Packet packet, Method method) {
        Instruction[] code = method.is(Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE) ? new Instruction[0]
                : method.code().instructions();
        List<Integer> starts = new ArrayList<>();
        for (int pc = 0; pc < code.length; pc++) {
            if (code[pc].line != 0 && (pc == 0 || code[pc].line != code[pc - 1].line)) {
                starts.add(pc);
            }
        }
        packet.id(0).id(code.length - 1).list(starts, pc -> packet.id(pc).integer(code[pc].line));
    }

    private static void putVariableTable(Packet packet, Method method) {
        List<LocalVariableNode> locals = present(method.node.localVariables);
        packet.integer(method.argumentSlots).list(locals, local -> {
            int start = positionOf(method, local.start);
            packet.id(start).string(local.name).string(local.desc).string(NO_GENERIC_SIGNATURE)
                    .integer(positionOf(method, local.end) - start).integer(local.index);
        });
    }

    private static int positionOf(Method method, LabelNode label) {
        InsnList body = method.node.instructions;
        return (int) Arrays.stream(method.code().instructions())
                .filter(instruction -> body.indexOf(instruction.node) < body.indexOf(label)).count();
    }

    /** A negative length asks for all that are left. */
    private void putFrames(Packet packet, List<Frame> frames) {
        int start = Math.min(packet.in.getInt(), frames.size());
        int length = packet.in.getInt();
        int end = length < 0 ? frames.size() : Math.min(start + length, frames.size());
        packet.list(frames.subList(start, end), frame -> putLocation(packet.id(idOf(frame)), frame));
    }

    private void putElements(Packet packet, Obj array) {
        int first = packet.in.getInt();
        int length = packet.in.getInt();
        char type = array.type.component.letter;
        packet.tag(type).integer(length);
        for (int i = first; i < first + length; i++) {
            if (type == Field.REFERENCE) {
                putReference(packet, array.refs[i]);
            } else {
                putPrimitive(packet, type, array.values[i]);
            }
        }
    }

    private void putReceiver(Packet packet, Frame frame) {
        putReference(packet, frame.method.is(Opcodes.ACC_STATIC) ? null : frame.refs[0]);
    }

    private void putLocals(Packet packet, Frame frame) {
        int count = packet.in.getInt();
        packet.integer(count);
        for (int i = 0; i < count; i++) {
            int slot = packet.in.getInt();
            char type = Field.letterOf(String.valueOf((char) packet.in.get()));
            putTagged(packet, type, frame.values[slot], frame.refs[slot]);
        }
    }

    /** The object is null if all the fields are static. */
    private void putFields(Packet packet, Obj object) {
        int count = packet.in.getInt();
        packet.integer(count);
        for (int i = 0; i < count; i++) {
            Field field = read(packet, Field.class);
            Obj holder = field.isStatic ? machine.staticsOf(field.owner) : object;
            putTagged(packet, field.type, holder.values[field.slot], holder.refs[field.slot]);
        }
    }

    private void putTagged(Packet packet, char type, long value, Object ref) {
        if (type == Field.REFERENCE) {
            putReference(packet, ref);
        } else {
            putPrimitive(packet.tag(type), type, value);
        }
    }

    private static void putPrimitive(Packet packet, char type, long value) {
        packet.number(value, Field.bytesOf(type));
    }

    /** A reference always has its tag. */
    private void putReference(Packet packet, Object ref) {
        Object known = ref instanceof Deferred deferred ? deferred.known() : ref;
        if (known instanceof Obj object) {
            packet.tag(tagOf(object)).id(idOf(object));
        } else {
            packet.tag(Field.REFERENCE).id(Packet.NULL_ID);
        }
    }

    private static char tagOf(Obj object) {
        if (object.type.isArray()) {
            return ARRAY_TAG;
        }
        if (object.type.name.equals("java/lang/String")) {
            return STRING_TAG;
        }
        return object.peer instanceof VmThread ? THREAD_TAG : Field.REFERENCE;
    }

    private Packet putThreads(Packet packet) {
        packet.list(run.scheduler.live, thread -> packet.id(idOf(thread.object)));
        return packet;
    }

    private Packet putType(Packet packet, JavaClass type) {
        return packet.tag(tagOf(type)).id(idOf(type));
    }

    private static int tagOf(JavaClass type) {
        if (type.isArray()) {
            return ARRAY_TYPE;
        }
        return type.is(Opcodes.ACC_INTERFACE) ? INTERFACE_TYPE : CLASS_TYPE;
    }

    void putLocation(Packet packet, Frame frame) {
        putType(packet, frame.method.owner).id(idOf(frame.method)).id(frame.pc);
    }
}
