package heddle.models;

import java.util.Objects;

/** Threads. No counter or group is shared between them, so that making one conflicts with nothing. */
@ModelOf("java.lang.Thread")
class ThreadModel implements Runnable {
    @ModelOf("sun.nio.ch.Interruptible")
    interface Interruptible {}

    // The series of Vm.nextThreadNumber.
    private static final int NAMES = 0;
    private static final int IDS = 1;
    private static final String NO_LOADER = "no loader";

    private static volatile Thread.UncaughtExceptionHandler defaultUncaughtExceptionHandler = null;

    /** Only this field's address is used. That is watched once some thread waits on this one's monitor. */
    boolean isWaitedOn;
    /** The thread has woken those waiters, as its last act. */
    boolean hasNotified;
    /** This object's queue is the thread's parking permit. */
    Object permit;
    boolean isShutdownHook;

    // The JDK's own.
    private Runnable target;
    private ThreadGroup group;
    private boolean daemon;
    private int priority;
    private long tid;
    /** Null for the system's loader, which is made only for a program that asks. */
    private Object contextClassLoader;
    private ThreadLocalModel.Values inheritableThreadLocals;

    // The JDK's are volatile, so that each access would be a step.
    private String plainName;
    boolean isStarted;
    private Thread.UncaughtExceptionHandler handler;

    @SuppressWarnings("removal")
    private void construct(ThreadGroup wanted, Runnable body, String name, long stackSize,
            java.security.AccessControlContext context, boolean inheritsLocals) {
        ThreadModel parent = Vm.currentThread();
        plainName = Objects.requireNonNull(name, "name cannot be null");
        group = wanted != null ? wanted : parent.homeGroup();
        target = body;
        daemon = parent.daemon;
        priority = Math.min(parent.priority, group.getMaxPriority());
        contextClassLoader = parent.contextClassLoader;
        tid = Vm.MAIN_THREAD_ID + 1 + Vm.nextThreadNumber(IDS);
        permit = new Object();
        if (inheritsLocals && parent.inheritableThreadLocals != null) {
            inheritableThreadLocals = ThreadLocalModel.createInheritedMap(parent.inheritableThreadLocals);
        }
    }

    // The public constructors, which all call the one above.
    private native void construct();
    private native void construct(Runnable body);
    private native void construct(String name);
    private native void construct(Runnable body, String name);
    private native void construct(ThreadGroup wanted, Runnable body);
    private native void construct(ThreadGroup wanted, String name);
    private native void construct(ThreadGroup wanted, Runnable body, String name);
    private native void construct(ThreadGroup wanted, Runnable body, String name, long stackSize);
    private native void construct(ThreadGroup wanted, Runnable body, String name, long stackSize, boolean inherits);

    @Override
    public native void run();
    public native long getId();
    public native int getPriority();
    public native boolean isDaemon();
    @Override
    public native String toString();

    void becomeMain(Runnable program) {
        plainName = "main";
        group = ThreadGroupModel.MAIN;
        target = program;
        priority = Thread.NORM_PRIORITY;
        tid = Vm.MAIN_THREAD_ID;
        permit = new Object();
        isStarted = true;
    }

    /** The thread that runs the JDK's initialisers was never constructed. */
    private ThreadGroup homeGroup() {
        return group != null ? group : ThreadGroupModel.MAIN;
    }

    private static int nextThreadNum() {
        return (int) Vm.nextThreadNumber(NAMES);
    }

    public static ThreadModel currentThread() {
        return Vm.currentThread();
    }

    public static void yield() {
        Vm.sleep(0);
    }

    public static void onSpinWait() {
        Vm.sleep(0);
    }

    public static void sleep(long millis) throws InterruptedException {
        Threads.sleep(millis == 0 ? 0 : Threads.nanosOf(millis));
    }

    public static native void sleep(long millis, int nanos) throws InterruptedException;

    public static boolean holdsLock(Object object) {
        return Vm.holds(Objects.requireNonNull(object)) > 0;
    }

    public static int activeCount() {
        if (Vm.currentThread().group != ThreadGroupModel.MAIN) {
            Vm.cutAtOperation("counting the threads of a group");
        }
        return Vm.countThreads(0);
    }

    public void start() {
        begin();
    }

    /** Whether {@code activeCount} counts it. */
    boolean isCounted() {
        return true;
    }

    /** The JDK holds the monitor, which matters only if two threads start this one. */
    final void begin() {
        if (!Vm.isStartContested(this)) {
            beginOnce();
            return;
        }
        synchronized (this) {
            beginOnce();
        }
    }

    private void beginOnce() {
        if (isStarted) {
            Vm.noteSecondStart(this);
            throw new IllegalThreadStateException();
        }
        if (isCounted()) {
            Vm.countThreads(1);
        }
        isStarted = true;
        Vm.start(this, daemon);
    }

    /** Whether the thread can be joined. */
    private boolean hasStarted() {
        if (isStarted && !Vm.isKnown(this)) {
            Vm.cutAtOperation("the use of a thread that another is just starting");
        }
        return isStarted;
    }

    public boolean isAlive() {
        if (!hasStarted() || Vm.isWatched(this, "isWaitedOn") && hasNotified) {
            return false;
        }
        return !Vm.tryJoin(this, 0);
    }

    /** A thread that has ended has left its group. */
    public ThreadGroup getThreadGroup() {
        return this != Vm.currentThread() && isStarted && !isAlive() ? null : homeGroup();
    }

    public Thread.State getState() {
        if (this == Vm.currentThread()) {
            return Thread.State.RUNNABLE;
        }
        if (!isAlive()) {
            return isStarted ? Thread.State.TERMINATED : Thread.State.NEW;
        }
        Thread.yield();
        return Thread.State.valueOf(Vm.stateOf(this));
    }

    /** A JVM may leave out any frames. Asking for those of a live thread is a gap, as asking for its state is. */
    public StackTraceElement[] getStackTrace() {
        if (this == Vm.currentThread()) {
            return new Exception().getStackTrace();
        }
        getState();
        return new StackTraceElement[0];
    }

    public native void join() throws InterruptedException;

    public void join(long millis, int nanos) throws InterruptedException {
        if (millis < 0 || nanos < 0 || nanos >= Vm.NANOS_PER_MILLI) {
            throw new IllegalArgumentException("timeout value out of range");
        }
        join(nanos > 0 && millis < Long.MAX_VALUE ? millis + 1 : millis);
    }

    public void join(long millis) throws InterruptedException {
        long nanos = Threads.nanosOf(millis);
        if (!hasStarted()) {
            return;
        }
        if (Vm.holds(this) > 0) {
            joinOnMonitor(millis);
        } else if (nanos != Vm.FOR_EVER) {
            if (!Threads.tryJoin(this, nanos)) {
                Threads.checkInterrupt();
            }
        } else if (Threads.mayBeInterrupted() || Vm.readFlag(Vm.currentThread())) {
            while (!Vm.tryJoin(this, nanos)) {
                Vm.resume(nanos);
                Threads.checkInterrupt();
            }
        } else {
            Vm.join(this);
        }
    }

    /** As the JDK joins, which matters to a caller that holds the monitor. */
    private void joinOnMonitor(long millis) throws InterruptedException {
        Vm.requireWatched(this, "isWaitedOn");
        while (isAlive()) {
            wait(millis);
            if (millis != 0) {
                return;
            }
        }
    }

    public void interrupt() {
        if (this == Vm.currentThread()) {
            Vm.writeFlag(this, true);
            Vm.givePermitByInterrupt();
        } else {
            Vm.interrupt(this, isStarted);
        }
    }

    /** No call on a file blocks, so an interrupt that comes during one counts as coming after it. */
    static void blockedOn(Interruptible channel) {
        // The channel itself looks at the flag before the call.
    }

    public boolean isInterrupted() {
        if (this != Vm.currentThread()) {
            Vm.requireWatched(this, "interrupted");
        }
        return Vm.readFlag(this);
    }

    public static boolean interrupted() {
        ThreadModel self = Vm.currentThread();
        if (!Vm.readFlag(self)) {
            return false;
        }
        Vm.writeFlag(self, false);
        return true;
    }

    public String getName() {
        return plainName;
    }

    public void setName(String name) {
        plainName = Objects.requireNonNull(name, "name cannot be null");
    }

    public void setDaemon(boolean on) {
        if (isAlive()) {
            throw new IllegalThreadStateException();
        }
        daemon = on;
    }

    public void setPriority(int wanted) {
        if (wanted < Thread.MIN_PRIORITY || wanted > Thread.MAX_PRIORITY) {
            throw new IllegalArgumentException();
        }
        priority = Math.min(wanted, group.getMaxPriority());
    }

    public void checkAccess() {
        // There is no security manager.
    }

    public ClassLoader getContextClassLoader() {
        if (contextClassLoader == null) {
            return ClassLoader.getSystemClassLoader();
        }
        return contextClassLoader == NO_LOADER ? null : (ClassLoader) contextClassLoader;
    }

    public void setContextClassLoader(ClassLoader loader) {
        contextClassLoader = loader != null ? loader : NO_LOADER;
    }

    public Thread.UncaughtExceptionHandler getUncaughtExceptionHandler() {
        ThreadGroup own = getThreadGroup();
        return own != null && handler != null ? handler : own;
    }

    public void setUncaughtExceptionHandler(Thread.UncaughtExceptionHandler wanted) {
        handler = wanted;
    }

    public static Thread.UncaughtExceptionHandler getDefaultUncaughtExceptionHandler() {
        return defaultUncaughtExceptionHandler;
    }

    public static void setDefaultUncaughtExceptionHandler(Thread.UncaughtExceptionHandler wanted) {
        defaultUncaughtExceptionHandler = wanted;
    }
}
