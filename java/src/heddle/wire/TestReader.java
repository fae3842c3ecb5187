package heddle.wire;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.HashMap;
import java.util.Map;

/** Reads {@code wire::TestBlock}. */
final class TestReader {
    private static final Member LENIENT = Layout.member("TestBlock.lenient");
    private static final Member KINDS = Layout.member("TestBlock.semantics.kinds");
    private static final Member SPURIOUS = Layout.member("TestBlock.semantics.spurious");
    private static final Member SPINNING = Layout.member("TestBlock.semantics.spinning");
    private static final Member KEEP_GOING = Layout.member("TestBlock.semantics.keep_going");
    private static final Member FRESH_READS = Layout.member("TestBlock.semantics.fresh_reads");
    private static final Member MEMORY_MODEL = Layout.member("TestBlock.semantics.memory_model");
    private static final Member READS_FROM = Layout.member("TestBlock.semantics.reads_from");
    private static final Member SLEEPS = Layout.member("TestBlock.semantics.sleeps");
    private static final Member MAX_STEPS = Layout.member("TestBlock.limits.max_steps");
    private static final Member MAX_UNRECORDED_STEPS = Layout.member("TestBlock.limits.max_unrecorded_steps");
    private static final Member TOUCHES = Layout.member("TestBlock.recording.touches");
    private static final Member FULL_COVERAGE = Layout.member("TestBlock.recording.full_coverage");
    private static final Member EXPLAIN = Layout.member("TestBlock.recording.explain");

    private static final Member INPUT_THREAD = Layout.member("InputValue.variable.thread");
    private static final Member INPUT_ORDINAL = Layout.member("InputValue.variable.ordinal");
    private static final Member INPUT_WIDTH = Layout.member("InputValue.variable.width");
    private static final Member INPUT_KIND = Layout.member("InputValue.variable.kind");
    private static final Member INPUT_VALUE = Layout.member("InputValue.value");
    private static final Member MOVE_THREAD = Layout.member("Move.thread");
    private static final Member MOVE_CHOICE = Layout.member("Move.choice");
    private static final Member MOVE_SITE = Layout.member("Move.site");
    private static final Member MOVE_MISSED = Layout.member("Move.missed");
    private static final Member RANGE_ADDRESS = Layout.member("Range.address");
    private static final Member RANGE_SIZE = Layout.member("Range.size");
    private static final Member TARGET_NUMBER = Layout.member("TargetBlock.target");
    private static final Member TARGET_BLOCK = Layout.member("TargetBlock.block");
    private static final Member TARGET_LINE = Layout.member("TargetBlock.line");

    private static final int SPINNING_STOPS = Layout.number("Spinning.stops");
    private static final int SLEEPS_ORDER = Layout.number("Sleeps.order");
    private static final int C11 = Layout.number("MemoryModel.c11");
    private static final int MAX_EVENTS = Layout.number("max_events");

    private final ByteBuffer block;
    private final WireList inputs;
    private final WireList prefix;
    private final WireList watched;
    private final WireList targets;
    private final PolicyReader policy;

    TestReader(FileChannel file) throws IOException {
        block = Channel.map(file, "test");
        inputs = new WireList(file, "test.inputs");
        prefix = new WireList(file, "test.prefix");
        watched = new WireList(file, "test.watched");
        targets = new WireList(file, "test.targets");
        policy = new PolicyReader(file);
    }

    Test read() {
        return new Test(readInputs(), prefix.toList(TestReader::readMove), LENIENT.getBoolean(block, 0), policy.read(),
                readSemantics(), readWatched(), targets.toList(TestReader::readTarget), readLimits(), readRecording());
    }

    private Map<Test.InputName, Long> readInputs() {
        Map<Test.InputName, Long> values = new HashMap<>();
        ByteBuffer bytes = inputs.bytes;
        for (int i = 0; i < inputs.size(); i++) {
            int item = inputs.positionOf(i);
            if (INPUT_KIND.getInt(bytes, item) == Trace.VariableKind.INPUT.code) {
                Test.InputName name = new Test.InputName(INPUT_THREAD.getThread(bytes, item),
                        INPUT_ORDINAL.getInt(bytes, item), INPUT_WIDTH.getInt(bytes, item));
                values.put(name, INPUT_VALUE.getLong(bytes, item));
            }
        }
        return values;
    }

    private static Test.Move readMove(ByteBuffer bytes, int item) {
        return new Test.Move(MOVE_THREAD.getThread(bytes, item), MOVE_CHOICE.getInt(bytes, item),
                MOVE_SITE.getInt(bytes, item), MOVE_MISSED.getInt(bytes, item));
    }

    private static Test.TargetBlock readTarget(ByteBuffer bytes, int item) {
        return new Test.TargetBlock(TARGET_NUMBER.getInt(bytes, item), TARGET_BLOCK.getInt(bytes, item),
                TARGET_LINE.getInt(bytes, item));
    }

    private Test.Semantics readSemantics() {
        boolean spinningStops = SPINNING.getInt(block, 0) == SPINNING_STOPS;
        boolean hasWeakMemory = MEMORY_MODEL.getInt(block, 0) == C11;
        return new Test.Semantics(KINDS.getInt(block, 0), SPURIOUS.getInt(block, 0), spinningStops,
                KEEP_GOING.getBoolean(block, 0), FRESH_READS.getBoolean(block, 0), hasWeakMemory,
                READS_FROM.getBoolean(block, 0), SLEEPS.getInt(block, 0) == SLEEPS_ORDER);
    }

    private WatchSet readWatched() {
        long[] starts = new long[watched.size()];
        long[] ends = new long[watched.size()];
        for (int i = 0; i < starts.length; i++) {
            int item = watched.positionOf(i);
            starts[i] = RANGE_ADDRESS.getLong(watched.bytes, item);
            ends[i] = starts[i] + RANGE_SIZE.getLong(watched.bytes, item);
        }
        return new WatchSet(starts, ends);
    }

    private Test.Limits readLimits() {
        return new Test.Limits((int) Math.min(MAX_STEPS.getLong(block, 0), MAX_EVENTS),
                (int) Math.min(MAX_UNRECORDED_STEPS.getLong(block, 0), Integer.MAX_VALUE));
    }

    private Test.Recording readRecording() {
        return new Test.Recording(TOUCHES.getBoolean(block, 0), FULL_COVERAGE.getBoolean(block, 0),
                EXPLAIN.getBoolean(block, 0));
    }
}
