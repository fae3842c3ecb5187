package heddle.debug;

import heddle.program.Instruction;
import heddle.program.JavaClass;
import heddle.program.Method;
import heddle.program.UserError;
import heddle.vm.Frame;
import heddle.vm.Machine;
import heddle.vm.Obj;
import heddle.vm.Observer;
import heddle.vm.Run;
import heddle.vm.VmThread;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Lets a Java debugger watch a replay, by the Java Debug Wire Protocol. It waits on a loopback port before the
 * program's first line, and stops at breakpoints, after steps, and at the failure. The debugger can look at
 * everything but change nothing, since the run would then no longer be the witness's.
 */
public final class Debugger implements Observer {
    /** A breakpoint at an instruction, or a step of a thread from a frame and a line. */
    private record Request(int id, int kind, Instruction place, VmThread thread, Frame from, int line, int depth) {}

    private static final byte[] HANDSHAKE = "JDWP-Handshake".getBytes(StandardCharsets.US_ASCII);
    private static final int HEADER_BYTES = 11;
    private static final int MAX_COMMAND_BYTES = 1 << 20;
    private static final int REPLY = 0x80;
    private static final int SUSPEND_ALL = 2;
    private static final int STEP = 1;
    private static final int BREAKPOINT = 2;
    private static final int EXCEPTION = 4;
    private static final int VM_START = 90;
    private static final int VM_DEATH = 99;
    private static final int STEP_INTO = 0;
    private static final int STEP_OVER = 1;

    private final int port;
    private final Inspector inspector;
    private final List<Request> requests = new ArrayList<>();
    private Socket socket;
    private int lastId;
    private boolean isSuspended;

    public Debugger(Machine machine, int port) {
        this.port = port;
        inspector = new Inspector(machine);
    }

    @Override
    public void beforeInstruction(Run run) {
        if (inspector.run == null) {
            inspector.run = run;
            connect();
            stop(event(VM_START, 0));
        }
        inspector.run = run;
        Frame frame = run.current.frame;
        for (Request request : requests) {
            if (request.place() == frame.instruction() || request.thread() == run.current && hasStepped(request, frame)) {
                Packet event = event(request.kind(), request.id());
                inspector.putLocation(event, frame);
                stop(event);
                return;
            }
        }
    }

    private static boolean hasStepped(Request step, Frame frame) {
        if (frame == step.from()) {
            return step.depth() <= STEP_OVER && frame.instruction().line != step.line();
        }
        Frame outer = frame;
        while (outer != null && outer != step.from()) {
            outer = outer.caller;
        }
        return outer == null || step.depth() == STEP_INTO;
    }

    /** Debuggers ask to hear of uncaught exceptions, and every failure is shown as one. */
    @Override
    public void onFailure(Run run, Obj exception) {
        List<Frame> frames = Inspector.framesOf(run.current);
        for (Request request : requests) {
            if (request.kind() == EXCEPTION && !frames.isEmpty()) {
                Packet event = event(EXCEPTION, request.id());
                inspector.putLocation(event, frames.get(0));
                Obj shown = exception != null ? exception : run.machine.singleton("java/lang/Error");
                stop(event.tag('L').id(inspector.idOf(shown)).tag(0).id(0).id(0).id(0));
                return;
            }
        }
    }

    public void close() throws IOException {
        if (socket != null && !socket.isClosed()) {
            sendEvent(new Packet(new byte[0]).tag(0).count(1).tag(VM_DEATH).count(0));
            socket.close();
        }
    }

    private void connect() {
        try (ServerSocket server = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            System.err.println("heddle: waiting for a Java debugger, as in: jdb -attach "
                    + server.getInetAddress().getHostAddress() + ":" + server.getLocalPort());
            socket = server.accept();
            socket.setTcpNoDelay(true);
            if (!Arrays.equals(socket.getInputStream().readNBytes(HANDSHAKE.length), HANDSHAKE)) {
                throw new UserError("what connected to port " + server.getLocalPort() + " is no Java debugger");
            }
            socket.getOutputStream().write(HANDSHAKE);
        } catch (IOException e) {
            throw new UserError("cannot wait for a debugger on port " + port + ": " + e.getMessage());
        }
    }

    private Packet event(int kind, int request) {
        return new Packet(new byte[0]).tag(SUSPEND_ALL).count(1).tag(kind).count(request)
                .id(inspector.idOf(inspector.run.current.object));
    }

    private void sendEvent(Packet event) throws IOException {
        send(++lastId, 0, 64 << Byte.SIZE | 100, event.written());
    }

    private void send(int id, int flags, int code, byte[] data) throws IOException {
        socket.getOutputStream().write(ByteBuffer.allocate(HEADER_BYTES + data.length).putInt(HEADER_BYTES + data.length)
                .putInt(id).put((byte) flags).putShort((short) code).put(data).array());
    }

    /** Serves the debugger until it resumes the program. If it goes away, the run goes on. */
    private void stop(Packet event) {
        try {
            sendEvent(event);
            DataInputStream in = new DataInputStream(socket.getInputStream());
            for (isSuspended = true; isSuspended;) {
                int size = Math.max(0, Math.min(in.readInt() - HEADER_BYTES, MAX_COMMAND_BYTES));
                int id = in.readInt();
                in.readByte();
                serve(id, in.readUnsignedByte(), in.readUnsignedByte(), new Packet(in.readNBytes(size)));
            }
        } catch (IOException e) {
            requests.clear();
            socket = null;
        }
    }

    private void serve(int id, int set, int command, Packet packet) throws IOException {
        try {
            switch (set + "." + command) {
                case "1.9", "11.3" -> isSuspended = false;
                case "1.6", "1.10" -> {
                    requests.clear();
                    isSuspended = false;
                }
                case "15.1" -> packet.count(addRequest(packet));
                case "15.2" -> {
                    int request = packet.in.getInt(1);
                    requests.removeIf(each -> each.id() == request);
                }
                default -> inspector.answer(set, command, packet);
            }
            send(id, REPLY, 0, packet.written());
        } catch (Packet.Refusal refusal) {
            send(id, REPLY, refusal.code, new byte[0]);
        }
    }

    /** Requests of other kinds are taken and never met: each class of the user's is loaded already. */
    private int addRequest(Packet packet) {
        int kind = packet.in.get();
        packet.in.get();
        lastId++;
        if (kind == EXCEPTION) {
            requests.add(new Request(lastId, kind, null, null, null, 0, 0));
        }
        for (int left = kind == STEP || kind == BREAKPOINT ? packet.in.getInt() : 0; left > 0; left--) {
            switch (packet.in.get()) {
                case 1 -> packet.in.getInt();
                case 5, 6 -> packet.readString();
                case 7 -> {
                    packet.in.get();
                    inspector.read(packet, JavaClass.class);
                    Instruction[] code = inspector.read(packet, Method.class).code().instructions();
                    requests.add(new Request(lastId, kind, code[(int) packet.in.getLong()], null, null, 0, 0));
                }
                case 10 -> {
                    VmThread thread = (VmThread) inspector.read(packet, Obj.class).peer;
                    packet.in.getInt();
                    requests.add(new Request(lastId, kind, null, thread, thread.frame, thread.frame.instruction().line,
                            packet.in.getInt()));
                }
                default -> packet.in.getLong();
            }
        }
        return lastId;
    }
}
