package heddle.wire;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Writes {@code wire::TraceBlock}. Each table of offsets is in the order in which its method writes. */
final class TraceWriter {
    private static final int[] SUMMARY = Layout.fields("RunSummary", "outcome exit_status moves_followed");
    private static final int[] EVENT = Layout.fields("Event", "kind intent access order flags thread other choice "
            + "alternatives ordinal site source object expression stored symbol footprint.address footprint.size "
            + "before after expected");
    private static final int[] NODE = Layout.fields("Node", "op width symbolic operands value");
    private static final int[] INPUT = Layout.fields("Input",
            "variable.thread variable.ordinal variable.width variable.kind node site value name style");
    private static final int ASKED_FOR = Layout.of("Variable::Kind.input");
    private static final int SHARED_READ = Layout.of("Variable::Kind.shared_read");
    private static final int[] PENDING = Layout.fields("PendingThread", "next state blocker stack");
    private static final int[] FAILURE =
            Layout.fields("Failure", "kind thread other_thread site other_site object stack message position line");
    private static final int[] CAVEAT = Layout.fields("Caveat", "kind site message");
    private static final int REASON = Layout.of("Caveat::Kind.reason");
    private static final int ASSUMPTION = Layout.of("Caveat::Kind.assumption");
    private static final int[] RANGE = Layout.fields("Range", "address size");
    private static final int[] STACK = Layout.fields("Stack", "first size");
    private static final int[] TOUCH = Layout.fields("Touch", "range site thread writes");
    private static final int MAX_TEXT = 1024;

    private final ByteBuffer summary;
    private final List<WireList> all = new ArrayList<>();
    private final WireList events;
    private final WireList nodes;
    private final WireList inputs;
    private final WireList pending;
    private final WireList failures;
    private final WireList caveats;
    private final WireList racing;
    private final WireList touches;
    private final WireList covered;
    private final WireList frames;
    private final WireList text;
    private final WireList output;

    TraceWriter(FileChannel file) throws IOException {
        summary = Channel.map(file, Layout.offset("Channel.trace.summary"), Layout.of("RunSummary"));
        events = open(file, "events");
        nodes = open(file, "nodes");
        inputs = open(file, "inputs");
        pending = open(file, "pending");
        failures = open(file, "failures");
        caveats = open(file, "caveats");
        racing = open(file, "racing");
        touches = open(file, "touches");
        covered = open(file, "covered");
        frames = open(file, "frames");
        text = open(file, "text");
        output = open(file, "output");
    }

    private WireList open(FileChannel file, String name) throws IOException {
        WireList list = new WireList(file, "trace." + name);
        all.add(list);
        return list;
    }

    void write(Trace trace) {
        all.forEach(WireList::clear);
        text.push();
        nodes.push();
        summary.put(SUMMARY[0], trace.outcome.code).putInt(SUMMARY[1], trace.exitStatus)
                .putInt(SUMMARY[2], trace.movesFollowed);
        for (Event event : trace.events) {
            put(events.bytes, events.push(), event);
        }
        trace.nodes.forEach(this::putNode);
        trace.inputs.forEach(this::putInput);
        trace.pending.forEach(this::putPending);
        fitting(trace.failures, failures).forEach(this::putFailure);
        // Reasons come first: they are all that keeps the verdict from `verified`.
        trace.caveats.sort((a, b) -> Boolean.compare(b.isReason(), a.isReason()));
        fitting(trace.caveats, caveats).forEach(this::putCaveat);
        fitting(trace.racing, racing).forEach(range -> put(racing.bytes, racing.push(), range));
        fitting(trace.touches, touches).forEach(this::putTouch);
        for (int site = trace.covered.nextSetBit(0); site >= 0; site = trace.covered.nextSetBit(site + 1)) {
            covered.bytes.putInt(covered.push(), site);
        }
        byte[] printed = trace.output.toString().getBytes(StandardCharsets.UTF_8);
        output.append(Arrays.copyOfRange(printed, Math.max(printed.length - output.capacity, 0), printed.length));
    }

    private static <T> List<T> fitting(List<T> items, WireList list) {
        return items.size() <= list.capacity ? items : items.subList(0, list.capacity);
    }

    private static void put(ByteBuffer bytes, int at, Event event) {
        bytes.put(at + EVENT[0], event.kind.code).put(at + EVENT[1], event.intent.code)
                .put(at + EVENT[2], event.access.code).put(at + EVENT[3], event.order.code)
                .put(at + EVENT[4], (byte) event.flags)
                .putShort(at + EVENT[5], (short) event.thread).putShort(at + EVENT[6], (short) event.other)
                .putShort(at + EVENT[7], (short) event.choice).putShort(at + EVENT[8], (short) event.alternatives)
                .putInt(at + EVENT[9], event.ordinal).putInt(at + EVENT[10], event.site)
                .putInt(at + EVENT[11], event.source).putInt(at + EVENT[12], event.object)
                .putInt(at + EVENT[13], Expr.idOf(event.expression)).putInt(at + EVENT[14], Expr.idOf(event.stored))
                .putInt(at + EVENT[15], Expr.idOf(event.symbol))
                .putLong(at + EVENT[16], event.address).putLong(at + EVENT[17], event.size)
                .putLong(at + EVENT[18], event.before).putLong(at + EVENT[19], event.after)
                .putLong(at + EVENT[20], event.expected);
    }

    private static void put(ByteBuffer bytes, int at, Trace.Range range) {
        bytes.putLong(at + RANGE[0], range.address()).putLong(at + RANGE[1], range.size());
    }

    private void putNode(Expr node) {
        int at = nodes.push();
        nodes.bytes.put(at + NODE[0], node.op.code).put(at + NODE[1], (byte) node.width)
                .put(at + NODE[2], (byte) (node.symbolic ? 1 : 0))
                .putInt(at + NODE[3], node.op == Op.VARIABLE ? node.input : Expr.idOf(node.first))
                .putInt(at + NODE[3] + Integer.BYTES, Expr.idOf(node.second))
                .putInt(at + NODE[3] + 2 * Integer.BYTES, Expr.idOf(node.third))
                .putLong(at + NODE[4], node.bits());
    }

    private void putInput(Trace.Input input) {
        int at = inputs.push();
        Trace.Variable variable = input.variable();
        inputs.bytes.putShort(at + INPUT[0], (short) variable.thread()).putInt(at + INPUT[1], variable.ordinal())
                .put(at + INPUT[2], (byte) input.node().width)
                .put(at + INPUT[3], (byte) (variable.isSharedRead() ? SHARED_READ : ASKED_FOR))
                .putInt(at + INPUT[4], input.node().id).putInt(at + INPUT[5], input.site())
                .putLong(at + INPUT[6], input.node().bits()).putInt(at + INPUT[7], addText(input.name()))
                .put(at + INPUT[8], input.style().code);
    }

    private void putPending(Trace.Pending thread) {
        int at = pending.push();
        put(pending.bytes, at + PENDING[0], thread.next());
        pending.bytes.put(at + PENDING[1], thread.state().code).putShort(at + PENDING[2], (short) thread.blocker());
        putStack(pending.bytes, at + PENDING[3], thread.stack());
    }

    private void putFailure(Trace.Failure failure) {
        int at = failures.push();
        failures.bytes.put(at + FAILURE[0], failure.kind.code).putShort(at + FAILURE[1], (short) failure.thread)
                .putShort(at + FAILURE[2], (short) failure.otherThread).putInt(at + FAILURE[3], failure.site)
                .putInt(at + FAILURE[4], failure.otherSite).putInt(at + FAILURE[5], failure.object)
                .putInt(at + FAILURE[7], addText(failure.message)).putInt(at + FAILURE[8], failure.position)
                .putInt(at + FAILURE[9], failure.line);
        putStack(failures.bytes, at + FAILURE[6], failure.stack);
    }

    private void putCaveat(Trace.Caveat caveat) {
        int at = caveats.push();
        caveats.bytes.put(at + CAVEAT[0], (byte) (caveat.isReason() ? REASON : ASSUMPTION))
                .putInt(at + CAVEAT[1], caveat.site()).putInt(at + CAVEAT[2], addText(caveat.message()));
    }

    private void putTouch(Trace.Touch touch) {
        int at = touches.push();
        put(touches.bytes, at + TOUCH[0], touch.range());
        touches.bytes.putInt(at + TOUCH[1], touch.site()).putShort(at + TOUCH[2], (short) touch.thread())
                .put(at + TOUCH[3], (byte) (touch.writes() ? 1 : 0));
    }

    private void putStack(ByteBuffer bytes, int at, int[] sites) {
        if (sites.length <= frames.room()) {
            bytes.putInt(at + STACK[0], frames.size()).putInt(at + STACK[1], sites.length);
            for (int site : sites) {
                frames.bytes.putInt(frames.push(), site);
            }
        }
    }

    private int addText(String words) {
        String kept = words.length() > MAX_TEXT ? words.substring(0, MAX_TEXT) : words;
        byte[] bytes = (kept + '\0').getBytes(StandardCharsets.UTF_8);
        if (kept.isEmpty() || bytes.length > text.room()) {
            return 0;
        }
        int start = text.size();
        text.append(bytes);
        return start;
    }
}
