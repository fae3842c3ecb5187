package heddle.models;

/** Parking. The blocker is not kept: writing it would be two more steps. */
final class LockSupportModel {
    private static final long NANOS_PER_MILLI = 1_000_000;

    private LockSupportModel() {}

    public static void setCurrentBlocker(Object blocker) {
        // Only getBlocker could tell.
    }

    public static Object getBlocker(Thread thread) {
        Vm.cut("heddle cannot follow LockSupport.getBlocker");
        return null;
    }

    public static void unpark(ThreadModel thread) {
        if (thread != null) {
            Vm.unpark(thread.permit);
        }
    }

    public static void park() {
        parkNanos(Vm.FOR_EVER);
    }

    public static void park(Object blocker) {
        park();
    }

    public static void parkNanos(long nanos) {
        if (nanos > 0) {
            boolean isSpurious = Vm.chooseSpurious();
            if (Vm.park(Vm.currentThread().permit)) {
                Vm.resume(isSpurious ? 0 : nanos);
            }
        }
    }

    public static void parkNanos(Object blocker, long nanos) {
        parkNanos(nanos);
    }

    public static void parkUntil(long deadline) {
        parkNanos(Math.min(deadline - System.currentTimeMillis(), Vm.FOR_EVER / NANOS_PER_MILLI) * NANOS_PER_MILLI);
    }

    public static void parkUntil(Object blocker, long deadline) {
        parkUntil(deadline);
    }
}
