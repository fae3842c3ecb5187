package heddle.wire;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Writes {@code wire::TraceBlock}. */
final class TraceWriter {
    private static final Member OUTCOME = Layout.member("RunSummary.outcome");
    private static final Member EXIT_STATUS = Layout.member("RunSummary.exit_status");
    private static final Member MOVES_FOLLOWED = Layout.member("RunSummary.moves_followed");
    private static final Member CHOICE_POINTS = Layout.member("RunSummary.choice_points");
    private static final Member SUCCESSORS_AT_DEPARTURE = Layout.member("RunSummary.successors_at_departure");
    private static final Member HOLD_UP_NANOS = Layout.member("RunSummary.hold_up.nanoseconds");
    private static final Member HOLD_UP_SITE = Layout.member("RunSummary.hold_up.site");
    private static final Member HELD_THREAD = Layout.member("RunSummary.hold_up.thread");
    private static final Member UNRECORDED_STEPS = Layout.member("RunSummary.unrecorded_steps");
    private static final Member TEST = Layout.member("RunSummary.test");
    private static final Member DROPPED_OUTPUT_LINES = Layout.member("RunSummary.dropped_output_lines");

    private static final Member NODE_OP = Layout.member("Node.op");
    private static final Member NODE_WIDTH = Layout.member("Node.width");
    private static final Member NODE_SYMBOLIC = Layout.member("Node.symbolic");
    private static final Member NODE_OPERANDS = Layout.member("Node.operands");
    private static final Member NODE_VALUE = Layout.member("Node.value");

    private static final Member INPUT_THREAD = Layout.member("Input.variable.thread");
    private static final Member INPUT_ORDINAL = Layout.member("Input.variable.ordinal");
    private static final Member INPUT_WIDTH = Layout.member("Input.variable.width");
    private static final Member INPUT_KIND = Layout.member("Input.variable.kind");
    private static final Member INPUT_NODE = Layout.member("Input.node");
    private static final Member INPUT_SITE = Layout.member("Input.site");
    private static final Member INPUT_VALUE = Layout.member("Input.value");
    private static final Member INPUT_NAME = Layout.member("Input.name");
    private static final Member INPUT_STYLE = Layout.member("Input.style");

    private static final Member PENDING_NEXT = Layout.member("PendingThread.next");
    private static final Member PENDING_STATE = Layout.member("PendingThread.state");
    private static final Member PENDING_BLOCKER = Layout.member("PendingThread.blocker");
    private static final Member PENDING_STACK = Layout.member("PendingThread.stack");

    private static final Member FAILURE_KIND = Layout.member("Failure.kind");
    private static final Member FAILURE_THREAD = Layout.member("Failure.thread");
    private static final Member FAILURE_OTHER_THREAD = Layout.member("Failure.other_thread");
    private static final Member FAILURE_SITE = Layout.member("Failure.site");
    private static final Member FAILURE_OTHER_SITE = Layout.member("Failure.other_site");
    private static final Member FAILURE_OBJECT = Layout.member("Failure.object");
    private static final Member FAILURE_STACK = Layout.member("Failure.stack");
    private static final Member FAILURE_MESSAGE = Layout.member("Failure.message");
    private static final Member FAILURE_POSITION = Layout.member("Failure.position");
    private static final Member FAILURE_LINE = Layout.member("Failure.line");
    private static final Member FAILURE_OTHER_STACK = Layout.member("Failure.other_stack");
    private static final Member FAILURE_OTHER_POSITION = Layout.member("Failure.other_position");
    private static final Member FAILURE_MEMORY = Layout.member("Failure.memory");

    private static final Member OBJECT_RANGE = Layout.member("MemoryObject.range");
    private static final Member OBJECT_ADDRESS = Layout.member("MemoryObject.address");
    private static final Member OBJECT_SITE = Layout.member("MemoryObject.site");
    private static final Member OBJECT_IS_ON_HEAP = Layout.member("MemoryObject.is_on_heap");
    private static final Member OBJECT_THREAD = Layout.member("MemoryObject.thread");
    private static final Member OBJECT_ALLOCATION = Layout.member("MemoryObject.allocation");
    private static final Member OBJECT_TYPE = Layout.member("MemoryObject.type");
    private static final Member OBJECT_MEMBER = Layout.member("MemoryObject.member");
    private static final Member OBJECT_STYLE = Layout.member("MemoryObject.style");
    private static final Member LOCK_ADDRESS = Layout.member("HeldLock.address");
    private static final Member LOCK_THREAD = Layout.member("HeldLock.thread");
    private static final Member LOCK_STACK = Layout.member("HeldLock.stack");

    private static final Member GAP_KIND = Layout.member("GapRecord.kind");
    private static final Member GAP_SITE = Layout.member("GapRecord.site");
    private static final Member GAP_SUBJECT = Layout.member("GapRecord.subject");
    private static final Member GAP_DETAIL = Layout.member("GapRecord.detail");
    private static final Member GAP_NUMBER = Layout.member("GapRecord.number");
    private static final Member ASSUMPTION_KIND = Layout.member("AssumptionRecord.kind");
    private static final Member ASSUMPTION_SUBJECT = Layout.member("AssumptionRecord.subject");
    private static final Member ASSUMPTION_NUMBER = Layout.member("AssumptionRecord.number");
    private static final Member ASSUMPTION_SITE = Layout.member("AssumptionRecord.site");
    private static final Member ASSUMPTION_DETAIL = Layout.member("AssumptionRecord.detail");

    private static final Member TOUCH_RANGE = Layout.member("Touch.range");
    private static final Member TOUCH_SITE = Layout.member("Touch.site");
    private static final Member TOUCH_THREAD = Layout.member("Touch.thread");
    private static final Member TOUCH_WRITES = Layout.member("Touch.writes");
    private static final Member RANGE_ADDRESS = Layout.member("Range.address");
    private static final Member RANGE_SIZE = Layout.member("Range.size");
    private static final Member STACK_FIRST = Layout.member("Stack.first");
    private static final Member STACK_SIZE = Layout.member("Stack.size");

    private static final int[] GAP_CODES = Layout.codes("GapKind", GapKind.values());
    private static final int MAX_TEXT_LENGTH = 1024;
    /** In UTF-8. */
    private static final int MAX_BYTES_PER_CHAR = 3;
    private static final int EMPTY_TEXT = 0;

    private final ByteBuffer summary;
    private final List<WireList> lists = new ArrayList<>();
    private final WireList events;
    private final WireList nodes;
    private final WireList inputs;
    private final WireList pending;
    private final WireList failures;
    private final WireList gaps;
    private final WireList assumptions;
    private final WireList racing;
    private final WireList touches;
    private final WireList objects;
    private final WireList heldLocks;
    private final WireList calls;
    private final WireList covered;
    private final WireList frames;
    private final WireList text;
    private final WireList output;

    TraceWriter(FileChannel file) throws IOException {
        summary = Channel.map(file, "trace.summary");
        events = open(file, "events");
        nodes = open(file, "nodes");
        inputs = open(file, "inputs");
        pending = open(file, "pending");
        failures = open(file, "failures");
        gaps = open(file, "gaps");
        assumptions = open(file, "assumptions");
        racing = open(file, "racing");
        touches = open(file, "touches");
        objects = open(file, "objects");
        heldLocks = open(file, "held_locks");
        calls = open(file, "calls");
        covered = open(file, "covered");
        frames = open(file, "frames");
        text = open(file, "text");
        output = open(file, "output");
    }

    private WireList open(FileChannel file, String name) throws IOException {
        WireList list = new WireList(file, "trace." + name);
        lists.add(list);
        return list;
    }

    void write(Trace trace) {
        lists.forEach(WireList::clear);
        // The first items stand for the empty text and for no expression.
        text.push();
        nodes.push();
        OUTCOME.put(summary, 0, trace.outcome.code);
        EXIT_STATUS.put(summary, 0, trace.exitStatus);
        MOVES_FOLLOWED.put(summary, 0, trace.movesFollowed);
        CHOICE_POINTS.put(summary, 0, trace.choicePoints);
        SUCCESSORS_AT_DEPARTURE.put(summary, 0, trace.successorsAtDeparture);
        HOLD_UP_NANOS.put(summary, 0, trace.holdUpNanos);
        HOLD_UP_SITE.put(summary, 0, trace.holdUpSite);
        HELD_THREAD.put(summary, 0, trace.heldThread);
        UNRECORDED_STEPS.put(summary, 0, trace.unrecordedSteps);
        TEST.put(summary, 0, trace.test.code);
        for (Event event : trace.events) {
            EventWriter.write(events.bytes, events.push(), event);
        }
        trace.nodes.forEach(this::putNode);
        trace.inputs.forEach(this::putInput);
        trace.pending.forEach(this::putPending);
        fitting(trace.failures, failures).forEach(this::putFailure);
        fitting(trace.gaps, gaps).forEach(this::putGap);
        trace.assumptions.forEach(this::putAssumption);
        trace.suppressedRaces.forEach(this::putSuppressedRace);
        fitting(trace.heldLocks, heldLocks).forEach(this::putHeldLock);
        fitting(trace.calls, calls).forEach(call -> call.write(calls.bytes, calls.push(), this::addText));
        fitting(trace.objects, objects).forEach(this::putObject);
        fitting(trace.racing, racing).forEach(range -> putRange(racing.bytes, racing.push(), range));
        fitting(trace.touches, touches).forEach(this::putTouch);
        for (int site = trace.covered.nextSetBit(0); site >= 0; site = trace.covered.nextSetBit(site + 1)) {
            covered.bytes.putInt(covered.push(), site);
        }
        putOutput(trace);
    }

    private static <T> List<T> fitting(List<T> items, WireList list) {
        return items.size() <= list.capacity ? items : items.subList(0, list.capacity);
    }

    private void putNode(Expr node) {
        ByteBuffer bytes = nodes.bytes;
        int item = nodes.push();
        NODE_OP.put(bytes, item, node.op.code);
        NODE_WIDTH.put(bytes, item, node.width);
        NODE_SYMBOLIC.put(bytes, item, node.symbolic);
        NODE_VALUE.put(bytes, item, node.bits());
        int operands = item + NODE_OPERANDS.offset();
        bytes.putInt(operands, node.op == Op.VARIABLE ? node.input : Expr.idOf(node.first));
        bytes.putInt(operands + Integer.BYTES, Expr.idOf(node.second));
        bytes.putInt(operands + 2 * Integer.BYTES, Expr.idOf(node.third));
    }

    private void putInput(Trace.Input input) {
        ByteBuffer bytes = inputs.bytes;
        int item = inputs.push();
        INPUT_THREAD.put(bytes, item, input.variable().thread());
        INPUT_ORDINAL.put(bytes, item, input.variable().ordinal());
        INPUT_WIDTH.put(bytes, item, input.node().width);
        INPUT_KIND.put(bytes, item, input.variable().kind().code);
        INPUT_NODE.put(bytes, item, input.node().id);
        INPUT_SITE.put(bytes, item, input.site());
        INPUT_VALUE.put(bytes, item, input.node().bits());
        INPUT_NAME.put(bytes, item, addText(input.name()));
        INPUT_STYLE.put(bytes, item, input.style().code);
    }

    private void putPending(Trace.Pending thread) {
        ByteBuffer bytes = pending.bytes;
        int item = pending.push();
        EventWriter.write(bytes, item + PENDING_NEXT.offset(), thread.next());
        PENDING_STATE.put(bytes, item, thread.state().code);
        PENDING_BLOCKER.put(bytes, item, thread.blocker());
        putStack(bytes, item + PENDING_STACK.offset(), thread.stack());
    }

    private void putFailure(Trace.Failure failure) {
        ByteBuffer bytes = failures.bytes;
        int item = failures.push();
        FAILURE_KIND.put(bytes, item, failure.kind.code);
        FAILURE_THREAD.put(bytes, item, failure.thread);
        FAILURE_OTHER_THREAD.put(bytes, item, failure.otherThread);
        FAILURE_SITE.put(bytes, item, failure.site);
        FAILURE_OTHER_SITE.put(bytes, item, failure.otherSite);
        FAILURE_OBJECT.put(bytes, item, failure.object);
        FAILURE_MESSAGE.put(bytes, item, addText(failure.message));
        FAILURE_POSITION.put(bytes, item, failure.position);
        FAILURE_LINE.put(bytes, item, failure.line);
        putStack(bytes, item + FAILURE_STACK.offset(), failure.stack);
        putStack(bytes, item + FAILURE_OTHER_STACK.offset(), failure.otherStack);
        FAILURE_OTHER_POSITION.put(bytes, item, failure.otherPosition);
        putRange(bytes, item + FAILURE_MEMORY.offset(), failure.memory);
    }

    private void putGap(Gap gap) {
        ByteBuffer bytes = gaps.bytes;
        int item = gaps.push();
        GAP_KIND.put(bytes, item, GAP_CODES[gap.kind().ordinal()]);
        GAP_SITE.put(bytes, item, gap.site());
        GAP_SUBJECT.put(bytes, item, addText(gap.subject()));
        GAP_DETAIL.put(bytes, item, addText(gap.detail()));
        GAP_NUMBER.put(bytes, item, gap.number());
    }

    private void putAssumption(AssumptionKind kind, Trace.Particulars particulars) {
        int item = assumptions.push();
        ASSUMPTION_KIND.put(assumptions.bytes, item, kind.code);
        ASSUMPTION_SUBJECT.put(assumptions.bytes, item, addText(particulars.subject()));
        ASSUMPTION_NUMBER.put(assumptions.bytes, item, particulars.number());
    }

    /** A later run may count what does not fit. */
    private void putSuppressedRace(Trace.SuppressedRace race) {
        if (assumptions.room() == 0) {
            return;
        }
        ByteBuffer bytes = assumptions.bytes;
        int item = assumptions.push();
        ASSUMPTION_KIND.put(bytes, item, AssumptionKind.FINDING_SUPPRESSED.code);
        ASSUMPTION_SITE.put(bytes, item, race.site());
        ASSUMPTION_SUBJECT.put(bytes, item, addText(race.suppression()));
        ASSUMPTION_DETAIL.put(bytes, item, addText("data-race"));
        ASSUMPTION_NUMBER.put(bytes, item, race.otherSite());
    }

    private void putObject(Trace.MemoryObject object) {
        ByteBuffer bytes = objects.bytes;
        int item = objects.push();
        putRange(bytes, item + OBJECT_RANGE.offset(), object.range());
        OBJECT_ADDRESS.put(bytes, item, object.address());
        OBJECT_SITE.put(bytes, item, object.allocation().length > 0 ? object.allocation()[0] : Event.NO_SITE);
        OBJECT_IS_ON_HEAP.put(bytes, item, object.isOnHeap());
        OBJECT_THREAD.put(bytes, item, object.thread());
        putStack(bytes, item + OBJECT_ALLOCATION.offset(), object.allocation());
        OBJECT_TYPE.put(bytes, item, addText(object.type()));
        OBJECT_MEMBER.put(bytes, item, addText(object.member()));
        OBJECT_STYLE.put(bytes, item, object.style().code);
    }

    private void putHeldLock(Trace.HeldLock lock) {
        int item = heldLocks.push();
        LOCK_ADDRESS.put(heldLocks.bytes, item, lock.address());
        LOCK_THREAD.put(heldLocks.bytes, item, lock.thread());
        putStack(heldLocks.bytes, item + LOCK_STACK.offset(), lock.stack());
    }

    private void putTouch(Trace.Touch touch) {
        ByteBuffer bytes = touches.bytes;
        int item = touches.push();
        putRange(bytes, item + TOUCH_RANGE.offset(), touch.range());
        TOUCH_SITE.put(bytes, item, touch.site());
        TOUCH_THREAD.put(bytes, item, touch.thread());
        TOUCH_WRITES.put(bytes, item, touch.writes());
    }

    private static void putRange(ByteBuffer bytes, int item, Trace.Range range) {
        RANGE_ADDRESS.put(bytes, item, range.address());
        RANGE_SIZE.put(bytes, item, range.size());
    }

    /** A stack that does not fit stays empty. */
    private void putStack(ByteBuffer bytes, int item, int[] sites) {
        if (sites.length > frames.room()) {
            return;
        }
        STACK_FIRST.put(bytes, item, frames.size());
        STACK_SIZE.put(bytes, item, sites.length);
        for (int site : sites) {
            frames.bytes.putInt(frames.push(), site);
        }
    }

    /** If the output does not fit, its end is kept. */
    private void putOutput(Trace trace) {
        byte[] bytes = trace.output.toString().getBytes(StandardCharsets.UTF_8);
        if (bytes.length > output.capacity) {
            boolean isAscii = bytes.length == trace.output.length();
            trace.keepEndOfOutput(isAscii ? output.capacity : output.capacity / MAX_BYTES_PER_CHAR);
            bytes = trace.output.toString().getBytes(StandardCharsets.UTF_8);
        }
        output.append(bytes);
        DROPPED_OUTPUT_LINES.put(summary, 0, trace.droppedOutputLines);
    }

    /** Returns the text's {@code TextId}. */
    private int addText(String words) {
        String kept = words.length() > MAX_TEXT_LENGTH ? words.substring(0, MAX_TEXT_LENGTH) : words;
        byte[] bytes = (kept + '\0').getBytes(StandardCharsets.UTF_8);
        if (kept.isEmpty() || bytes.length > text.room()) {
            return EMPTY_TEXT;
        }
        int start = text.size();
        text.append(bytes);
        return start;
    }
}
