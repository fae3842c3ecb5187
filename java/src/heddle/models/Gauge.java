package heddle.models;

/** The free space of something that never fills up here. Each reading is a gap. */
final class Gauge {
    static final Gauge HEAP = new Gauge("a measurement of the heap", 1L << 30);
    static final Gauge DISK = new Gauge("a measurement of a disk", 1L << 40);

    final long totalBytes;
    private final String measurement;
    private boolean hasBeenRead;

    private Gauge(String measurement, long totalBytes) {
        this.measurement = measurement;
        this.totalBytes = totalBytes;
    }

    void noteMeasurement() {
        Vm.noteOperation(measurement);
    }

    /**
     * A JVM could give the first answer, which often only seeds a generator. No later one follows what the program has used
     * up since, so the run ends if the program decides on it.
     */
    long freeBytes() {
        noteMeasurement();
        if (hasBeenRead) {
            return Vm.invent(totalBytes / 2);
        }
        hasBeenRead = true;
        return totalBytes / 2;
    }
}
