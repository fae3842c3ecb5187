package heddle.models;

/** Wait sets. The JVM's methods are final, so these have other names here. */
class ObjectModel {
    public void ownWait(long millis) throws InterruptedException {
        long nanos = Threads.nanosOf(millis);
        if ((Object) this instanceof Thread) {
            Vm.requireWatched(this, "isWaitedOn");
        }
        Threads.awaitInterruptibly(this, this, nanos);
    }

    public void ownNotify() {
        wakeWaiters(this, false);
    }

    public void ownNotifyAll() {
        wakeWaiters(this, true);
    }

    private static void wakeWaiters(Object monitor, boolean all) {
        if (Vm.holds(monitor) == 0) {
            throw new IllegalMonitorStateException("current thread is not owner");
        }
        Vm.wake(monitor, all, false);
    }
}
