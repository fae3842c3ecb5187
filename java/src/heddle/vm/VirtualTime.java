package heddle.vm;

import heddle.wire.AssumptionKind;

/** Sleeping and reading the clock. Each thread has its own time, in nanoseconds, so neither is a step. */
public final class VirtualTime {
    /** A deadline further off than this never comes. */
    static final long CENTURY = 1_000_000_000L * 3600 * 24 * 365 * 100;
    private static final long FIRST_READING_NANOS = 1000;
    private static final int READINGS_PER_DOUBLING = 8;
    private static final int MAX_DOUBLINGS = 14;

    private VirtualTime() {}

    public static void sleep(VmThread thread, long nanos) {
        long end = Math.min(thread.time + Math.min(nanos, CENTURY), CENTURY);
        // Readings and time-outs can have taken the thread past the century.
        thread.time = Math.max(thread.time, end);
        thread.yielded = true;
    }

    /** Readings draw apart, so that a loop which watches the clock comes to its end. */
    public static long readClock(Run run) {
        VmThread self = run.current;
        run.trace.addAssumption(AssumptionKind.ONE_CLOCK_SEQUENCE);
        self.noteProgress();
        self.time += FIRST_READING_NANOS << Math.min(self.clockReadings / READINGS_PER_DOUBLING, MAX_DOUBLINGS);
        self.clockReadings++;
        return self.time;
    }
}
