package heddle.wire;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Objects;

/** Reads {@code wire::TestBlock}. */
final class TestReader {
    private static final int[] SWITCHES =
            Layout.fields("RunSettings", "lenient keep_going fresh_reads list_touches full_coverage explain");
    private static final int[] NUMBERS =
            Layout.fields("RunSettings", "favourite spurious kinds max_steps depth expected_steps seed");
    private static final int POLICY = Layout.of("RunSettings.policy");
    private static final int SPINNING = Layout.of("RunSettings.spinning");
    private static final int STOPS = Layout.of("Spinning.stops");
    private static final int[] INPUT =
            Layout.fields("InputValue", "variable.thread variable.ordinal variable.width variable.kind value");
    private static final int ASKED_FOR = Layout.of("Variable::Kind.input");
    private static final int[] RANGE = Layout.fields("Range", "address size");
    private static final int[] MOVE = Layout.fields("Move", "thread choice site");
    private static final int[] TARGET = Layout.fields("TargetBlock", "target block line");

    private final ByteBuffer settings;
    private final WireList inputs;
    private final WireList watched;
    private final WireList prefix;
    private final WireList asleep;
    private final WireList targets;
    private final WireList guidance;

    TestReader(FileChannel file) throws IOException {
        settings = Channel.map(file, Layout.offset("Channel.test.settings"), Layout.of("RunSettings"));
        inputs = new WireList(file, "test.inputs");
        watched = new WireList(file, "test.watched");
        prefix = new WireList(file, "test.prefix");
        asleep = new WireList(file, "test.asleep");
        targets = new WireList(file, "test.targets");
        guidance = new WireList(file, "test.guidance");
    }

    Test read() {
        Test test = new Test();
        readSettings(test);
        readInputs(test);
        readWatched(test);
        test.prefix = new Test.Move[prefix.size()];
        for (int i = 0; i < test.prefix.length; i++) {
            int at = prefix.at(i);
            test.prefix[i] = new Test.Move(prefix.bytes.getChar(at + MOVE[0]), prefix.bytes.getChar(at + MOVE[1]),
                    prefix.bytes.getInt(at + MOVE[2]));
        }
        test.asleep = asleep.numbers();
        test.targets = new Test.TargetBlock[targets.size()];
        for (int i = 0; i < test.targets.length; i++) {
            int at = targets.at(i);
            test.targets[i] = new Test.TargetBlock(targets.bytes.getInt(at + TARGET[0]),
                    targets.bytes.getInt(at + TARGET[1]), targets.bytes.getInt(at + TARGET[2]));
        }
        test.guidance = guidance.numbers();
        return test;
    }

    private void readSettings(Test test) {
        test.policy = null;
        for (Test.Policy policy : Test.Policy.values()) {
            if (policy.code == settings.get(POLICY)) {
                test.policy = policy;
            }
        }
        Objects.requireNonNull(test.policy, "the test has a policy that this runner lacks");
        test.spinningStops = settings.get(SPINNING) == STOPS;
        test.lenient = settings.get(SWITCHES[0]) != 0;
        test.keepGoing = settings.get(SWITCHES[1]) != 0;
        test.freshReads = settings.get(SWITCHES[2]) != 0;
        test.listTouches = settings.get(SWITCHES[3]) != 0;
        test.fullCoverage = settings.get(SWITCHES[4]) != 0;
        test.explain = settings.get(SWITCHES[5]) != 0;
        test.favourite = settings.getShort(NUMBERS[0]);
        test.spurious = settings.getChar(NUMBERS[1]);
        test.kinds = settings.getInt(NUMBERS[2]);
        test.maxSteps = (int) Math.min(Integer.toUnsignedLong(settings.getInt(NUMBERS[3])), Layout.of("max_events"));
        test.depth = settings.getInt(NUMBERS[4]);
        test.expectedSteps = settings.getInt(NUMBERS[5]);
        test.seed = settings.getLong(NUMBERS[6]);
    }

    private void readInputs(Test test) {
        ByteBuffer bytes = inputs.bytes;
        for (int i = 0; i < inputs.size(); i++) {
            int at = inputs.at(i);
            if (bytes.get(at + INPUT[3]) == ASKED_FOR) {
                long key = Test.key(bytes.getChar(at + INPUT[0]), bytes.getInt(at + INPUT[1]),
                        bytes.get(at + INPUT[2]) & 0xff);
                test.inputs.put(key, bytes.getLong(at + INPUT[4]));
            }
        }
    }

    private void readWatched(Test test) {
        test.watchedStarts = new long[watched.size()];
        test.watchedEnds = new long[watched.size()];
        for (int i = 0; i < watched.size(); i++) {
            test.watchedStarts[i] = watched.bytes.getLong(watched.at(i) + RANGE[0]);
            test.watchedEnds[i] = test.watchedStarts[i] + watched.bytes.getLong(watched.at(i) + RANGE[1]);
        }
    }
}
