package heddle.wire;

import java.util.List;
import java.util.Map;

/** All that decides one run. src/trace/test.hpp says what each part means. */
public record Test(Map<InputName, Long> inputs, List<Move> prefix, boolean lenient, Policy policy, Semantics semantics,
        WatchSet watched, List<TargetBlock> targets, Limits limits, Recording recording) {
    /** Names an input in the same way under every schedule. */
    public record InputName(int thread, int ordinal, int width) {
        // A record's own methods are linked by invokedynamic, which would slow each start of the JVM.
        @Override
        public boolean equals(Object object) {
            return object instanceof InputName other && thread == other.thread && ordinal == other.ordinal
                    && width == other.width;
        }

        @Override
        public int hashCode() {
            return ordinal * Channel.MAX_THREADS + thread;
        }
    }

    /** One step of a schedule. A site of {@link Event#NO_SITE} fits any step. */
    public record Move(int thread, int choice, int site, int missed) {}

    /** One of the blocks that have code of a line that is to be reached. */
    public record TargetBlock(int target, int block, int line) {}

    /** What the program's operations mean in a run, and what counts as a failure. */
    public record Semantics(int kinds, int spurious, boolean spinningStops, boolean keepGoing, boolean freshReads,
            boolean hasWeakMemory, boolean readsFrom, boolean ordersSleeps) {
        static final Semantics NONE = new Semantics(0, 0, false, false, false, false, false, false);

        public boolean looksFor(FindingKind kind) {
            return (kinds >> kind.code & 1) != 0;
        }
    }

    /** What a run may spend. */
    public record Limits(int maxSteps, int maxUnrecordedSteps) {}

    /** What the trace holds beyond what every strategy needs. */
    public record Recording(boolean touches, boolean fullCoverage, boolean explain) {}

    /** A test with no inputs and no schedule, which looks for nothing. */
    public static Test withLimit(int maxSteps) {
        return withLimit(maxSteps, WatchSet.EMPTY);
    }

    public static Test withLimit(int maxSteps, WatchSet watched) {
        return new Test(Map.of(), List.of(), false, Policy.Continue.NONE_ASLEEP, Semantics.NONE, watched,
                List.of(), new Limits(maxSteps, 0), new Recording(false, false, false));
    }

    /** An input that is not listed is 0. */
    public long input(int thread, int ordinal, int width) {
        return inputs.getOrDefault(new InputName(thread, ordinal, width), 0L);
    }
}
