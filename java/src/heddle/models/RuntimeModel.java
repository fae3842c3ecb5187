package heddle.models;

/** Exiting and native libraries. Nothing is ever collected, and the heap has a fixed size. */
@ModelOf("java.lang.Runtime")
final class RuntimeModel {
    private static final Object HOOKS_LOCK = new Object();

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
        return Gauge.HEAP.totalBytes;
    }

    public long totalMemory() {
        return Gauge.HEAP.totalBytes;
    }

    public long freeMemory() {
        return Gauge.HEAP.freeBytes();
    }

    public void runFinalization() {
        // No object is ever found to be unreachable.
    }

    public void gc() {
        Vm.cutIfCollectionShows();
    }
}
