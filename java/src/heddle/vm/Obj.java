package heddle.vm;

import heddle.program.JavaClass;

/**
 * An object, an array or the statics of a class. Each slot has a number and a reference; where it holds a
 * primitive, the reference is its {@link Expr}, or null if it is concrete.
 */
public final class Obj {
    private static final int SLOT = 8;
    /** Before the slots come the names of its monitor and its queue. */
    private static final int HEADER = 2 * SLOT;

    public final JavaClass type;
    /** Only a name: the allocating thread or class, and how much that had allocated before. */
    public final long address;
    public long[] values;
    public Object[] refs;
    /** What it stands for in heddle: a class, a thread, a field, a stack trace. */
    public Object peer;
    /** A box that {@code valueOf} made of a symbolic value. It may be the same object as an equal one. */
    public boolean isSymbolicBox;
    /** Nothing ever writes to it, so its reads cannot race. */
    public boolean isFrozen;

    /** The class initialisation that made it, or null if it dies with its run. */
    final Run maker;
    /** For one that outlives runs: the contents to go back to. */
    long[] savedValues;
    Object[] savedRefs;
    boolean isTouched;
    Races.Cell[] cells;
    Point monitor;
    Point queue;

    Obj(JavaClass type, int slots, long address, Run maker) {
        this.type = type;
        this.address = address;
        this.maker = maker;
        values = new long[slots];
        refs = new Object[slots];
    }

    static long sizeOf(int slots) {
        return HEADER + (long) SLOT * slots;
    }

    public long addressOf(int slot) {
        return address + sizeOf(slot);
    }

    long queueAddress() {
        return address + SLOT;
    }

    public int length() {
        return values.length;
    }

    public int slotOf(String field) {
        return type.findField(field, null).slot;
    }
}
