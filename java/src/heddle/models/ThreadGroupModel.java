package heddle.models;

/** A group has a name, limits priorities and hears of uncaught exceptions, but lists neither threads nor groups. */
@ModelOf("java.lang.ThreadGroup")
class ThreadGroupModel {
    static final ThreadGroup SYSTEM = new ThreadGroup(null, "system");
    static final ThreadGroup MAIN = new ThreadGroup(SYSTEM, "main");

    /** Before this release, a daemon group is destroyed when its last thread ends. */
    private static final int KEEPS_DAEMON_GROUPS = 19;
    /** Before this one, a {@code ThreadDeath} ends a thread quietly. */
    private static final int REPORTS_THREAD_DEATH = 20;

    private String name;
    private ThreadGroup parent;
    /** The JDK's is volatile, so that making a thread would take a step. */
    private int plainMaxPriority;
    private boolean plainDaemon;
    private boolean hasSubgroups;

    private native void construct(String wanted);

    private void construct(ThreadGroup above, String wanted) {
        name = wanted;
        parent = above;
        if (SYSTEM == null) {
            plainMaxPriority = Thread.MAX_PRIORITY;
            hasSubgroups = true;
            return;
        }
        plainMaxPriority = above.getMaxPriority();
        plainDaemon = ((ThreadGroupModel) (Object) above).plainDaemon;
        if (above != SYSTEM) {
            ((ThreadGroupModel) (Object) above).hasSubgroups = true;
        }
    }

    public String getName() {
        return name;
    }

    public int getMaxPriority() {
        return plainMaxPriority;
    }

    public void setMaxPriority(int wanted) {
        if (hasSubgroups) {
            Vm.cutAtOperation("a limit on the priorities of a group that has subgroups");
        }
        if (wanted >= Thread.MIN_PRIORITY && wanted <= Thread.MAX_PRIORITY) {
            plainMaxPriority = Math.min(wanted, parent.getMaxPriority());
        }
    }

    public boolean isDaemon() {
        return plainDaemon;
    }

    public void setDaemon(boolean on) {
        if (on && Runtime.version().feature() < KEEPS_DAEMON_GROUPS) {
            Vm.cutAtOperation("a thread group that ends with its last thread");
        }
        plainDaemon = on;
    }

    @Override
    public String toString() {
        return getClass().getName() + "[name=" + name + ",maxpri=" + plainMaxPriority + "]";
    }

    public int activeCount() {
        return (Object) this == MAIN ? Vm.countThreads(0) : cutAtList();
    }

    private static int cutAtList() {
        Vm.cutAtOperation("the list of a group's threads");
        return 0;
    }

    public int activeGroupCount() {
        return cutAtList();
    }

    public int enumerate(Thread[] threads) {
        return cutAtList();
    }

    public int enumerate(Thread[] threads, boolean recurses) {
        return cutAtList();
    }

    public int enumerate(ThreadGroup[] groups) {
        return cutAtList();
    }

    public int enumerate(ThreadGroup[] groups, boolean recurses) {
        return cutAtList();
    }

    public void interrupt() {
        cutAtList();
    }

    public void list() {
        cutAtList();
    }

    public void stop() {
        cutAtList();
    }

    public void suspend() {
        cutAtList();
    }

    public void resume() {
        cutAtList();
    }

    public void destroy() {
        cutAtList();
    }

    public void uncaughtException(Thread thread, Throwable exception) {
        Thread.UncaughtExceptionHandler handler = Thread.getDefaultUncaughtExceptionHandler();
        if (parent != null) {
            parent.uncaughtException(thread, exception);
        } else if (handler != null) {
            handler.uncaughtException(thread, exception);
        } else if (!(exception instanceof ThreadDeath) || Runtime.version().feature() >= REPORTS_THREAD_DEATH) {
            Vm.uncaught(exception);
        }
    }
}
