package heddle.vm;

import java.util.Arrays;

/** A vector clock, by the threads' order of creation. */
final class Clock {
    private static final int[] EMPTY = {};

    private int[] ticks = EMPTY;

    int at(int rank) {
        return rank < ticks.length ? ticks[rank] : 0;
    }

    void tick(int rank) {
        grow(rank + 1);
        ticks[rank]++;
    }

    void join(Clock other) {
        grow(other.ticks.length);
        for (int rank = 0; rank < other.ticks.length; rank++) {
            ticks[rank] = Math.max(ticks[rank], other.ticks[rank]);
        }
    }

    private void grow(int length) {
        if (ticks.length < length) {
            ticks = Arrays.copyOf(ticks, length);
        }
    }
}
