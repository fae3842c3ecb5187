package heddle.models;

/** The JDK draws hash codes from a shared counter, on which all threads that make one would conflict. */
class ThreadLocalModel {
    /** Stands for the JDK's {@code ThreadLocalMap}, which cannot be named from here. */
    interface Values {}

    static native Values createInheritedMap(Values parent);

    private static int nextHashCode() {
        return (int) Vm.freshNumber();
    }
}
