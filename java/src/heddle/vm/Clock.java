package heddle.vm;

import java.util.Arrays;

/** A vector clock, by {@link VmThread#index}. */
final class Clock {
    private static final int[] EMPTY = {};

    private int[] ticks = EMPTY;

    int at(int thread) {
        return thread < ticks.length ? ticks[thread] : 0;
    }

    void tick(int thread) {
        grow(thread + 1);
        ticks[thread]++;
    }

    void raise(int thread, int tick) {
        grow(thread + 1);
        ticks[thread] = Math.max(ticks[thread], tick);
    }

    boolean covers(Clock other) {
        for (int thread = 0; thread < other.ticks.length; thread++) {
            if (at(thread) < other.ticks[thread]) {
                return false;
            }
        }
        return true;
    }

    void join(Clock other) {
        grow(other.ticks.length);
        for (int thread = 0; thread < other.ticks.length; thread++) {
            ticks[thread] = Math.max(ticks[thread], other.ticks[thread]);
        }
    }

    private void grow(int length) {
        if (ticks.length < length) {
            ticks = Arrays.copyOf(ticks, length);
        }
    }
}
