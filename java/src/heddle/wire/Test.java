package heddle.wire;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** All that decides one run, as in src/trace/test.hpp. A new one leaves everything to the defaults. */
public final class Test {
    /** Who schedules once the prefix is used up. */
    public enum Policy {
        STANDARD, ALONE, PRIORITIES, PARTIAL_ORDER, GUIDED;

        final byte code = Layout.code("Policy", this);
    }

    /** One step of a schedule. */
    public record Move(int thread, int choice, int site) {}

    /** One of the blocks that have code of a line that is to be reached. */
    public record TargetBlock(int target, int block, int line) {}

    public Policy policy = Policy.STANDARD;
    public boolean spinningStops;
    public boolean lenient;
    public boolean keepGoing;
    public boolean freshReads;
    public boolean listTouches;
    public boolean fullCoverage;
    public boolean explain;
    public int favourite = Event.NONE;
    public int spurious;
    public int maxSteps = 100_000;
    public int depth;
    public int expectedSteps;
    public long seed;
    public Move[] prefix = {};
    public int[] asleep = {};
    public TargetBlock[] targets = {};
    public int[] guidance = {};

    int kinds;
    final Map<Long, Long> inputs = new HashMap<>();
    /** Sorted and disjoint. */
    long[] watchedStarts = {};
    long[] watchedEnds = {};

    public boolean looksFor(FindingKind kind) {
        return (kinds >> kind.code & 1) != 0;
    }

    public long input(int thread, int ordinal, int width) {
        return inputs.getOrDefault(key(thread, ordinal, width), 0L);
    }

    public boolean watches(long address) {
        if (watchedStarts.length == 0) {
            return false;
        }
        int found = Arrays.binarySearch(watchedStarts, address);
        return found >= 0 || found < -1 && address < watchedEnds[-found - 2];
    }

    /** Whether any address from {@code start} to just before {@code end} is watched. */
    public boolean watchesAny(long start, long end) {
        int found = Arrays.binarySearch(watchedStarts, start);
        return watches(start) || -found - 1 < watchedStarts.length && watchedStarts[-found - 1] < end;
    }

    static long key(int thread, int ordinal, int width) {
        return (long) thread << 40 | (long) ordinal << 8 | width;
    }
}
