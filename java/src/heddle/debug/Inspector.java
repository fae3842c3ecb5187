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
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LocalVariableNode;

/** Answers the JDWP commands that only look at the program. The numbers are command set and command. */
final class Inspector {
    private static final int PREPARED_AND_INITIALIZED = 7;
    private static final int RUNNING = 1;
    private static final int WAITING = 4;

    Run run;
    private final Machine machine;
    private final List<Object> things = new ArrayList<>();
    private final Map<Object, Integer> ids = new IdentityHashMap<>();
    private final Object group = new Object();

    Inspector(Machine machine) {
        this.machine = machine;
    }

    long idOf(Object thing) {
        if (thing != null && ids.putIfAbsent(thing, things.size() + 1) == null) {
            things.add(thing);
        }
        return thing == null ? 0 : ids.get(thing);
    }

    <T> T read(Packet packet, Class<T> kind) {
        long id = packet.in.getLong();
        if (id < 1 || id > things.size() || !kind.isInstance(things.get((int) id - 1))) {
            throw new Packet.Refusal(Packet.Refusal.INVALID_OBJECT);
        }
        return kind.cast(things.get((int) id - 1));
    }

    void answer(int set, int command, Packet packet) {
        switch (set) {
            case 1 -> answerForMachine(command, packet);
            case 2 -> answerForType(command, read(packet, JavaClass.class), packet);
            case 3 -> packet.id(idOf(only(command, 1, read(packet, JavaClass.class)).superclass));
            case 6 -> answerForMethod(command, packet);
            case 9 -> answerForObject(command, read(packet, Object.class), packet);
            case 10 -> packet.string(machine.strings.read(read(packet, Obj.class)));
            case 11 -> answerForThread(command, (VmThread) read(packet, Obj.class).peer, packet);
            case 12 -> answerForGroup(command, packet);
            case 13 -> answerForArray(command, read(packet, Obj.class), packet);
            case 16 -> answerForFrame(command, packet);
            default -> throw unknown();
        }
    }

    private static Packet.Refusal unknown() {
        return new Packet.Refusal(Packet.Refusal.NOT_IMPLEMENTED);
    }

    private static <T> T only(int command, int known, T subject) {
        if (command != known) {
            throw unknown();
        }
        return subject;
    }

    private void answerForMachine(int command, Packet packet) {
        switch (command) {
            case 1 -> packet.string("heddle").count(17).count(0).string("17").string("heddle");
            case 2 -> {
                String signature = packet.readString();
                packet.list(machine.classes.loaded().stream().filter(type -> type.descriptor().equals(signature)).toList(),
                        type -> putType(packet, type).count(PREPARED_AND_INITIALIZED));
            }
            case 4 -> putThreads(packet);
            case 5 -> packet.count(1).id(idOf(group));
            case 7 -> packet.count(Long.BYTES).count(Long.BYTES).count(Long.BYTES).count(Long.BYTES).count(Long.BYTES);
            // It has none of the optional capabilities.
            case 12 -> packet.number(0, 7);
            case 17 -> packet.id(0).id(0).id(0).id(0);
            case 13 -> packet.string("").count(0).count(0);
            case 8, 14 -> packet.written();
            case 20 -> packet.list(machine.classes.loaded(),
                    type -> putType(packet, type).string(type.descriptor()).string("").count(PREPARED_AND_INITIALIZED));
            default -> throw unknown();
        }
    }

    private void answerForType(int command, JavaClass type, Packet packet) {
        switch (command) {
            case 1 -> packet.string(type.descriptor());
            case 13 -> packet.string(type.descriptor()).string("");
            case 2 -> packet.id(0);
            case 3 -> packet.count(type.node.access);
            case 6 -> putFields(packet, null);
            case 7 -> packet.string(present(type.node.sourceFile));
            case 9 -> packet.count(PREPARED_AND_INITIALIZED);
            case 10 -> packet.list(type.interfaces, each -> packet.id(idOf(each)));
            case 12 -> present(null);
            case 14 -> packet.list(type.fields, field -> packet.id(idOf(field)).string(field.node.name)
                    .string(field.node.desc).string("").count(field.node.access));
            case 15 -> packet.list(type.methods.values(), method -> packet.id(idOf(method)).string(method.name)
                    .string(method.descriptor).string("").count(method.access));
            default -> throw unknown();
        }
    }

    private static <T> T present(T information) {
        if (information == null) {
            throw new Packet.Refusal(Packet.Refusal.ABSENT_INFORMATION);
        }
        return information;
    }

    /** A code index is the position of a decoded instruction. */
    private void answerForMethod(int command, Packet packet) {
        read(packet, JavaClass.class);
        Method method = read(packet, Method.class);
        Instruction[] code = method.is(Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE) ? new Instruction[0]
                : method.code().instructions();
        if (command == 1) {
            List<Integer> starts = new ArrayList<>();
            for (int pc = 0; pc < code.length; pc++) {
                if (code[pc].line != 0 && (pc == 0 || code[pc].line != code[pc - 1].line)) {
                    starts.add(pc);
                }
            }
            packet.id(0).id(code.length - 1).list(starts, pc -> packet.id(pc).count(code[pc].line));
            return;
        }
        List<LocalVariableNode> locals = present(only(command, 5, method).node.localVariables);
        packet.count(method.argumentSlots).list(locals, local -> {
            int start = positionOf(method, local.start);
            packet.id(start).string(local.name).string(local.desc).string("")
                    .count(positionOf(method, local.end) - start).count(local.index);
        });
    }

    private static int positionOf(Method method, LabelNode label) {
        InsnList body = method.node.instructions;
        return (int) Arrays.stream(method.code().instructions())
                .filter(instruction -> body.indexOf(instruction.node) < body.indexOf(label)).count();
    }

    private void answerForObject(int command, Object thing, Packet packet) {
        switch (command) {
            case 1 -> putType(packet, thing == group ? machine.classes.named("java/lang/ThreadGroup") : ((Obj) thing).type);
            case 2 -> putFields(packet, (Obj) thing);
            // Nothing is ever collected.
            case 7, 8 -> packet.written();
            case 9 -> packet.tag(0);
            default -> throw unknown();
        }
    }

    private void answerForThread(int command, VmThread thread, Packet packet) {
        switch (command) {
            case 1 -> packet.string(thread.id == 0 ? "main" : "thread " + thread.id);
            case 4 -> packet.count(thread.isWaiting() ? WAITING : RUNNING).count(1);
            case 5 -> packet.id(idOf(group));
            case 6 -> {
                List<Frame> frames = framesOf(thread);
                int start = Math.min(packet.in.getInt(), frames.size());
                int length = packet.in.getInt();
                packet.list(frames.subList(start, length < 0 ? frames.size() : Math.min(start + length, frames.size())),
                        frame -> putLocation(packet.id(idOf(frame)), frame));
            }
            case 7 -> packet.count(framesOf(thread).size());
            case 12 -> packet.count(1);
            default -> throw unknown();
        }
    }

    /** Without heddle's own. */
    static List<Frame> framesOf(VmThread thread) {
        List<Frame> frames = new ArrayList<>();
        for (Frame frame = thread.frame; frame != null; frame = frame.caller) {
            if (!frame.method.isModel && !frame.method.owner.is(Opcodes.ACC_SYNTHETIC)) {
                frames.add(frame);
            }
        }
        return frames;
    }

    private void answerForGroup(int command, Packet packet) {
        switch (command) {
            case 1 -> packet.string("main");
            case 2 -> packet.id(0);
            default -> {
                putThreads(packet);
                packet.count(0);
            }
        }
    }

    private void answerForArray(int command, Obj array, Packet packet) {
        if (command == 1) {
            packet.count(array.length());
            return;
        }
        int first = packet.in.getInt();
        int length = packet.in.getInt();
        char type = only(command, 2, array).type.component.type;
        packet.tag(type).count(length);
        for (int i = first; i < first + length; i++) {
            putValue(packet, type, type == 'L', array.values[i], array.refs[i]);
        }
    }

    private void answerForFrame(int command, Packet packet) {
        read(packet, Obj.class);
        Frame frame = read(packet, Frame.class);
        if (command == 3) {
            putValue(packet, 'L', true, 0, frame.method.is(Opcodes.ACC_STATIC) ? null : frame.refs[0]);
            return;
        }
        int count = only(command, 1, packet).in.getInt();
        packet.count(count);
        for (int i = 0; i < count; i++) {
            int slot = packet.in.getInt();
            char type = Field.letterOf(String.valueOf((char) packet.in.get()));
            putValue(packet, type, true, frame.values[slot], frame.refs[slot]);
        }
    }

    private void putFields(Packet packet, Obj object) {
        int count = packet.in.getInt();
        packet.count(count);
        for (int i = 0; i < count; i++) {
            Field field = read(packet, Field.class);
            Obj holder = field.isStatic ? machine.staticsOf(field.owner) : object;
            putValue(packet, field.type, true, holder.values[field.slot], holder.refs[field.slot]);
        }
    }

    private void putValue(Packet packet, char type, boolean isTagged, long value, Object ref) {
        Obj object = ref instanceof Deferred deferred ? deferred.known() : ref instanceof Obj plain ? plain : null;
        if (isTagged) {
            packet.tag(object == null ? type : object.type.component != null ? '['
                    : object.type.name.equals("java/lang/String") ? 's' : object.peer instanceof VmThread ? 't' : 'L');
        }
        switch (type) {
            case 'L' -> packet.id(idOf(object));
            case 'Z', 'B' -> packet.tag((int) value);
            case 'C', 'S' -> packet.number(value, Short.BYTES);
            default -> packet.number(value, Integer.BYTES * Field.slotsOf(type));
        }
    }

    private void putThreads(Packet packet) {
        packet.list(run.scheduler.live, thread -> packet.id(idOf(thread.object)));
    }

    private Packet putType(Packet packet, JavaClass type) {
        return packet.tag(type.component != null ? 3 : type.is(Opcodes.ACC_INTERFACE) ? 2 : 1).id(idOf(type));
    }

    void putLocation(Packet packet, Frame frame) {
        putType(packet, frame.method.owner).id(idOf(frame.method)).id(frame.pc);
    }
}
