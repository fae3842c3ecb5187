package heddle.models;

/** Parking. The blocker is not kept: writing it would be two more steps. */
final class LockSupportModel {
    private LockSupportModel() {}

    public static void setCurrentBlocker(Object blocker) {
        // Only getBlocker could tell.
    }

    public static Object getBlocker(Thread thread) {
        Vm.cutAtOperation("LockSupport.getBlocker");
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
        long millis = Math.min(deadline - System.currentTimeMillis(), Vm.FOR_EVER / Vm.NANOS_PER_MILLI);
        parkNanos(millis * Vm.NANOS_PER_MILLI);
    }

    public static void parkUntil(Object blocker, long deadline) {
        parkUntil(deadline);
    }
}
