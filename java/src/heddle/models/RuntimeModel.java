package heddle.models;

/** Exiting and native libraries. Nothing is ever collected, and the heap has a fixed size. */
@ModelOf("java.lang.Runtime")
final class RuntimeModel {
    private static final long HEAP_BYTES = 1L << 30;
    private static final Object HOOKS_LOCK = new Object();
    private static final String MEASUREMENT = "a measurement of the heap";

    private static boolean hasMeasuredHeap;
    private static Runtime currentRuntime = (Runtime) (Object) new RuntimeModel();

    private native void construct();

    public static Runtime getRuntime() {
        return currentRuntime;
    }

    public void exit(int status) {
        Vm.exit(status);
    }

    public void halt(int status) {
        Vm.exit(status);
    }

    public void addShutdownHook(ThreadModel hook) {
        if (hook.isAlive()) {
            throw new IllegalArgumentException("Hook already running");
        }
        if (setRegistered(hook, true)) {
            throw new IllegalArgumentException("Hook previously registered");
        }
        Jvm.noteShutdownHook();
    }

    public boolean removeShutdownHook(ThreadModel hook) {
        return setRegistered(hook, false);
    }

    /** Returns whether it was. */
    private static boolean setRegistered(ThreadModel hook, boolean isRegistered) {
        synchronized (HOOKS_LOCK) {
            boolean was = hook.isShutdownHook;
            hook.isShutdownHook = isRegistered;
            return was;
        }
    }

    void load0(Class<?> caller, String path) {
        Vm.cutAtOperation("the native library " + path);
    }

    /** Each of the JDK's natives has a model, or is a gap when it is called. */
    void loadLibrary0(Class<?> caller, String name) {
        if (caller.getClassLoader() != null) {
            load0(caller, name);
        }
    }

    public long maxMemory() {
        return HEAP_BYTES;
    }

    public long totalMemory() {
        return HEAP_BYTES;
    }

    /** A JVM could give the first answer, which often only seeds a generator. No later one would follow the allocations. */
    public long freeMemory() {
        if (hasMeasuredHeap) {
            Vm.cutAtOperation(MEASUREMENT);
        }
        hasMeasuredHeap = true;
        Vm.noteOperation(MEASUREMENT);
        return HEAP_BYTES / 2;
    }

    public void runFinalization() {
        // No object is ever found to be unreachable.
    }

    public void gc() {
        Vm.cutIfCollectionShows();
    }
}
