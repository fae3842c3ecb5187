package heddle.wire;

import java.util.Arrays;
import java.util.BitSet;
import java.util.TreeMap;

/** The addresses at which plain accesses are steps, as sorted and disjoint ranges. */
public final class WatchSet {
    public static final WatchSet EMPTY = new WatchSet(new long[0], new long[0]);

    private static final int FILTER_BITS = 1 << 12;

    private final long[] starts;
    private final long[] ends;
    /** Has the {@link #filterBit} of each address in the set. Most accesses are elsewhere, and so need no search. */
    private final BitSet filter = new BitSet(FILTER_BITS);

    WatchSet(long[] starts, long[] ends) {
        this.starts = starts;
        this.ends = ends;
        for (int i = 0; i < starts.length; i++) {
            long end = Math.min(ends[i], starts[i] + (long) FILTER_BITS * Long.BYTES);
            for (long word = starts[i] & -Long.BYTES; word < end; word += Long.BYTES) {
                filter.set(filterBit(word));
            }
        }
    }

    private static int filterBit(long address) {
        return (int) (address >>> Integer.numberOfTrailingZeros(Long.BYTES)) & (FILTER_BITS - 1);
    }

    /** This set and what a run has asked for. */
    public WatchSet with(Trace trace) {
        TreeMap<Long, Long> ranges = new TreeMap<>();
        for (int i = 0; i < starts.length; i++) {
            ranges.put(starts[i], ends[i]);
        }
        trace.racing.forEach(range -> ranges.put(range.address(), range.address() + range.size()));
        return new WatchSet(ranges.keySet().stream().mapToLong(Long::longValue).toArray(),
                ranges.values().stream().mapToLong(Long::longValue).toArray());
    }

    public int size() {
        return starts.length;
    }

    public boolean contains(long address) {
        return filter.get(filterBit(address)) && reachesPast(lastStartAtOrBefore(address), address);
    }

    /** Whether it has any address from {@code start} to just before {@code end}. */
    public boolean overlaps(long start, long end) {
        int range = lastStartAtOrBefore(start);
        int next = range + 1;
        return reachesPast(range, start) || next < starts.length && starts[next] < end;
    }

    private boolean reachesPast(int range, long address) {
        return range >= 0 && address < ends[range];
    }

    /** The index of that range, or -1 if all start later. */
    private int lastStartAtOrBefore(long address) {
        int found = Arrays.binarySearch(starts, address);
        int insertionPoint = -found - 1;
        return found >= 0 ? found : insertionPoint - 1;
    }
}
