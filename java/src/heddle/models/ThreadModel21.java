package heddle.models;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * What Java 21 adds to {@link ThreadModel}, whose fields take the place of the JDK's {@code holder}. A virtual thread is a
 * daemon like any other, as on a JVM that has no continuations.
 */
@ModelOf("java.lang.Thread")
class ThreadModel21 {
    /** An executor is one only for the JDK's tools. */
    @ModelOf("jdk.internal.vm.ThreadContainer")
    interface Container {}

    private static final class VirtualThreads {
        static final ThreadGroup GROUP = new ThreadGroup(ThreadGroupModel.SYSTEM, "VirtualThreads");
    }

    private static final int NO_INHERIT_THREAD_LOCALS = 1 << 2;

    private Runnable target;
    private ThreadGroup group;
    private boolean daemon;
    private int priority;
    private boolean isStarted;
    private Thread.UncaughtExceptionHandler handler;

    @SuppressWarnings("removal")
    private native void construct(ThreadGroup wanted, Runnable body, String name, long stackSize,
            java.security.AccessControlContext context, boolean inheritsLocals);
    private static native int nextThreadNum();
    private native void begin();
    public native boolean isVirtual();
    public native boolean isAlive();
    public native Thread.State getState();
    public native void join(long millis, int nanos) throws InterruptedException;

    @SuppressWarnings("removal")
    private void construct(ThreadGroup wanted, String name, int characteristics, Runnable body, long stackSize,
            java.security.AccessControlContext context) {
        construct(wanted, body, name != null ? name : "Thread-" + nextThreadNum(), stackSize, context,
                (characteristics & NO_INHERIT_THREAD_LOCALS) == 0);
    }

    /** For a virtual thread. */
    private void construct(String name, int characteristics, boolean isBound) {
        construct(virtualThreadGroup(), name != null ? name : "", characteristics, null, 0, null);
        daemon = true;
        priority = Thread.NORM_PRIORITY;
        Vm.noteVirtualThread();
    }

    static ThreadGroup virtualThreadGroup() {
        return VirtualThreads.GROUP;
    }

    static ThreadModel currentCarrierThread() {
        return Vm.currentThread();
    }

    public void run() {
        if (target != null) {
            target.run();
        }
    }

    final void runWith(Object bindings, Runnable body) {
        body.run();
    }

    void start(Container container) {
        if (!(container instanceof ThreadPerTaskExecutorModel)) {
            Vm.cutAtOperation("structured concurrency");
        }
        begin();
    }

    public static void sleep(long millis, int nanos) throws InterruptedException {
        if (millis < 0 || nanos < 0 || nanos >= Vm.NANOS_PER_MILLI) {
            throw new IllegalArgumentException("timeout value out of range");
        }
        sleep(Duration.ofMillis(millis).plusNanos(nanos));
    }

    public static void sleep(Duration duration) throws InterruptedException {
        if (!duration.isNegative()) {
            Threads.sleep(TimeUnit.NANOSECONDS.convert(duration));
        }
    }

    public final boolean join(Duration duration) throws InterruptedException {
        long nanos = TimeUnit.NANOSECONDS.convert(duration);
        if (!isStarted) {
            throw new IllegalThreadStateException("Thread not started");
        }
        if (nanos > 0) {
            join(nanos / Vm.NANOS_PER_MILLI, (int) (nanos % Vm.NANOS_PER_MILLI));
        }
        return !isAlive();
    }

    boolean isCounted() {
        return !isVirtual();
    }

    boolean alive() {
        return isAlive();
    }

    Thread.State threadState() {
        return getState();
    }

    boolean isTerminated() {
        return isStarted && !isAlive();
    }

    public final boolean isDaemon() {
        return daemon;
    }

    public final void setDaemon(boolean on) {
        if (isVirtual() && !on) {
            throw new IllegalArgumentException("'false' not legal for virtual threads");
        }
        if (isAlive()) {
            throw new IllegalThreadStateException();
        }
        daemon = on;
    }

    void daemon(boolean on) {
        daemon = on;
    }

    public final int getPriority() {
        return isVirtual() ? Thread.NORM_PRIORITY : priority;
    }

    void priority(int wanted) {
        priority = Math.min(wanted, group.getMaxPriority());
    }

    void uncaughtExceptionHandler(Thread.UncaughtExceptionHandler wanted) {
        handler = wanted;
    }
}
