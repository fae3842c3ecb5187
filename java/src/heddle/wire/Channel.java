package heddle.wire;

import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The runner's side of the shared memory. Standard input is a socket, and a byte either way passes the turn. */
public final class Channel {
    public static final int MAX_THREADS = Layout.number("max_threads");

    private static final Member CREATOR = Layout.member("ThreadName.creator");
    private static final Member ORDINAL = Layout.member("ThreadName.ordinal");
    private static final Member TURN = Layout.member("Channel.turn");
    private static final Member MAX_INPUT_OBJECTS = Layout.member("Channel.setup.max_input_objects");
    private static final Member START_TIME = Layout.member("Channel.setup.start_time");
    private static final int RUNNERS_TURN = Layout.number("Turn.runner");

    public final Suppressions suppressions;
    private final FileChannel file;
    /** All that comes before the test. */
    private final ByteBuffer head;
    private final WireList threads;
    private final TestReader tests;
    private final TraceWriter traces;
    /** By {@link #nameOf}. */
    private final Map<Integer, Integer> threadIds = new HashMap<>();
    private final InputStream fromEngine = new FileInputStream(FileDescriptor.in);
    private final OutputStream toEngine = new FileOutputStream(FileDescriptor.in);

    public Channel(String path) throws IOException {
        file = new RandomAccessFile(path, "rw").getChannel();
        head = map(file, 0, Layout.offset("Channel.test"));
        threads = new WireList(file, "threads");
        tests = new TestReader(file);
        traces = new TraceWriter(file);
        suppressions = new Suppressions(file);
    }

    private void readThreads() {
        threadIds.clear();
        for (int id = 0; id < threads.size(); id++) {
            int item = threads.positionOf(id);
            threadIds.put(nameOf(CREATOR.getInt(threads.bytes, item), ORDINAL.getInt(threads.bytes, item)), id);
        }
    }

    /** For runs that the runner makes by itself. Nothing cuts them short but their limit of steps. */
    public static Channel withoutEngine() throws IOException {
        Path path = Files.createTempFile("heddle-channel", null);
        try {
            Channel channel = new Channel(path.toString());
            TURN.put(channel.head, 0, RUNNERS_TURN);
            // The main thread.
            channel.threads.push();
            return channel;
        } finally {
            Files.delete(path);
        }
    }

    static ByteBuffer map(FileChannel file, long offset, long size) throws IOException {
        return file.map(FileChannel.MapMode.READ_WRITE, offset, size).order(ByteOrder.nativeOrder());
    }

    /** Maps one member of {@code wire::Channel}. */
    static ByteBuffer map(FileChannel file, String member) throws IOException {
        return map(file, Layout.offset("Channel." + member), Layout.offset("Channel." + member + ":size"));
    }

    private static int nameOf(int creator, int ordinal) {
        return creator << Short.SIZE | ordinal;
    }

    /** What the calendar shows as a run begins, in seconds since 1970. */
    public long startTime() {
        return START_TIME.getLong(head, 0);
    }

    public int maxInputObjects() {
        return MAX_INPUT_OBJECTS.getInt(head, 0);
    }

    /** The engine takes the turn back to end a run that takes too long. */
    public boolean isTimeUp() {
        VarHandle.acquireFence();
        return TURN.getInt(head, 0) != RUNNERS_TURN;
    }

    /** The id of a creator's n-th thread, or {@link Event#NONE} if the table is full. */
    public int threadId(int creator, int ordinal) {
        Integer known = threadIds.get(nameOf(creator, ordinal));
        if (known != null) {
            return known;
        }
        if (threads.room() == 0) {
            return Event.NONE;
        }
        int id = threads.size();
        int item = threads.push();
        CREATOR.put(threads.bytes, item, creator);
        ORDINAL.put(threads.bytes, item, ordinal);
        threadIds.put(nameOf(creator, ordinal), id);
        return id;
    }

    public int creatorOf(int thread) {
        return thread < threads.size() ? CREATOR.getThread(threads.bytes, threads.positionOf(thread)) : Event.NONE;
    }

    /** Begins a search. */
    public void greet(byte[] programMap) throws IOException {
        readThreads();
        WireList maps = new WireList(file, "greeting.maps");
        maps.append(ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.nativeOrder()).putInt(programMap.length).array());
        maps.append(programMap);
        passTurn();
    }

    /** Null once the engine is done with its search. It may then want another, with the {@link #nextArguments}. */
    public Test awaitTest() throws IOException {
        return fromEngine.read() == 0 ? tests.read() : null;
    }

    /** The argument that picks another JUnit test, or null if the engine has gone. */
    public List<String> nextArguments() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = fromEngine.read(); next >= 0; next = fromEngine.read()) {
            if (next == '\n') {
                return List.of(line.toString(StandardCharsets.UTF_8));
            }
            line.write(next);
        }
        return null;
    }

    public void answer(Trace trace) throws IOException {
        traces.write(trace);
        passTurn();
    }

    private void passTurn() throws IOException {
        toEngine.write(0);
    }
}
