package heddle.wire;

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
import java.util.HashMap;
import java.util.Map;

/** The runner's side of the shared memory. A byte either way on standard input, which is a socket, passes the turn. */
public final class Channel {
    private static final int CREATOR = Layout.of("ThreadName.creator");
    private static final int ORDINAL = Layout.of("ThreadName.ordinal");
    private static final int TURN = Layout.of("Channel.turn");
    private static final int RUNNERS_TURN = Layout.of("Turn.runner");

    private final FileChannel file;
    private final ByteBuffer head;
    private final WireList threads;
    private final TestReader tests;
    private final TraceWriter traces;
    private final Map<Integer, Integer> threadIds = new HashMap<>();
    private final InputStream fromEngine = new FileInputStream(FileDescriptor.in);
    private final OutputStream toEngine = new FileOutputStream(FileDescriptor.in);

    public Channel(String path) throws IOException {
        file = new RandomAccessFile(path, "rw").getChannel();
        head = map(file, 0, Layout.of("Channel.test"));
        threads = new WireList(file, "threads");
        tests = new TestReader(file);
        traces = new TraceWriter(file);
        for (int id = 0; id < threads.size(); id++) {
            int at = threads.at(id);
            threadIds.put(threads.bytes.getChar(at + CREATOR) << 16 | threads.bytes.getChar(at + ORDINAL), id);
        }
    }

    static ByteBuffer map(FileChannel file, long offset, int size) throws IOException {
        return file.map(FileChannel.MapMode.READ_WRITE, offset, size).order(ByteOrder.nativeOrder());
    }

    /** A number that the engine passed in by that name. */
    public static int constant(String name) {
        return Layout.of(name);
    }

    public int maxInputObjects() {
        return head.getInt(Layout.of("Channel.setup.max_input_objects"));
    }

    /** The engine takes the turn back to end a run that takes too long. */
    public boolean isRecalled() {
        VarHandle.acquireFence();
        return head.getInt(TURN) != RUNNERS_TURN;
    }

    /** The id of a creator's n-th thread, or {@link Event#NONE} if the table is full. */
    public int threadId(int creator, int ordinal) {
        Integer known = threadIds.get(creator << 16 | ordinal);
        if (known != null || threads.room() == 0) {
            return known == null ? Event.NONE : known;
        }
        int at = threads.push();
        threads.bytes.putChar(at + CREATOR, (char) creator).putChar(at + ORDINAL, (char) ordinal);
        threadIds.put(creator << 16 | ordinal, threads.size() - 1);
        return threads.size() - 1;
    }

    public int creatorOf(int thread) {
        return thread < threads.size() ? threads.bytes.getShort(threads.at(thread) + CREATOR) : Event.NONE;
    }

    public void greet(byte[] programMap) throws IOException {
        WireList maps = new WireList(file, "greeting.maps");
        maps.append(ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.nativeOrder()).putInt(programMap.length).array());
        maps.append(programMap);
        toEngine.write(0);
    }

    /** Null once the engine is done. */
    public Test awaitTest() throws IOException {
        return fromEngine.read() < 0 ? null : tests.read();
    }

    public void answer(Trace trace) throws IOException {
        traces.write(trace);
        toEngine.write(0);
    }
}
