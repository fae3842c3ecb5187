package heddle.vm;

import heddle.program.JavaClass;
import heddle.program.Method;

/**
 * An object, an array or the statics of a class. Each slot has a number and a reference; where it holds a
 * primitive, the reference is its {@link heddle.wire.Expr}, or null if it is concrete.
 */
public final class Obj {
    private static final int SLOT_BYTES = 8;
    /** Before the slots come the addresses of the monitor and of the queue. */
    private static final int HEADER_BYTES = 2 * SLOT_BYTES;

    public final JavaClass type;
    /** Only a name; see {@link Addresses}. */
    public final long address;
    public long[] values;
    public Object[] refs;
    /** What the object stands for in heddle: a class, a thread, a field, a stack trace. */
    public Object peer;
    /** A box that {@code valueOf} made of a symbolic value. It may be the same object as an equal one. */
    public boolean isSymbolicBox;
    /** The JDK made it for itself, in a static initialiser or a cache. */
    boolean isInternal;
    /** Nothing ever writes to the object, so its reads cannot race. */
    boolean isFrozen;
    /** An array that the program has made or used is no secret of a thread-safe class, so no race on it is benign. */
    boolean isProgramsArray;
    RaceDetector.Cell[] cells;
    /** By slot. Only a search by reads-from keeps them. */
    History[] histories;
    SyncObject monitor;
    SyncObject queue;
    /** Null unless the object is a part of one of the JDK's synchronisers. It is set as the object is made. */
    Guard guard;

    /** A constant, or made by an initialiser that runs once. The fields from here on are for the {@link PersistentHeap}. */
    final boolean isPersistent;
    /** The run that allocated the object, which may be that of an initialiser or a prologue. Null if none did. */
    final Run maker;
    boolean isSaved;
    boolean isSavedByCheckpoint;
    boolean isTouched;

    private Obj(JavaClass type, int slots, long address, boolean isPersistent, Run maker) {
        this.type = type;
        this.address = address;
        this.isPersistent = isPersistent;
        this.maker = maker;
        values = new long[slots];
        refs = new Object[slots];
    }

    /** An object that dies with its run, or with its checkpoint. */
    static Obj ofRun(JavaClass type, int slots, long address, Run run) {
        return new Obj(type, slots, address, false, run);
    }

    static Obj persistent(JavaClass type, int slots, long address, Run initializer) {
        return new Obj(type, slots, address, true, initializer);
    }

    /** A persistent, frozen object whose address depends on its name alone. */
    static Obj constant(JavaClass type, int slots, String name) {
        Obj object = persistent(type, slots, Addresses.ofConstant(name), null);
        object.isFrozen = true;
        object.isInternal = true;
        return object;
    }

    static long sizeOf(int slots) {
        return HEADER_BYTES + (long) SLOT_BYTES * slots;
    }

    public long addressOf(int slot) {
        return address + sizeOf(slot);
    }

    long queueAddress() {
        return address + SLOT_BYTES;
    }

    void noteUseBy(Method method) {
        if (method.owner.ownsItsArrays && type.isArray() && !isPersistent) {
            isProgramsArray = true;
        }
    }

    public int length() {
        return values.length;
    }

    /** What a field refers to, without an access that the program could observe. */
    public Obj get(String field) {
        return (Obj) refs[slotOf(field)];
    }

    public long number(String field) {
        return values[slotOf(field)];
    }

    /** Sets a field of an object that the program has not seen yet. */
    public Obj with(String field, Obj value) {
        refs[slotOf(field)] = value;
        return this;
    }

    public Obj with(String field, long value) {
        values[slotOf(field)] = value;
        return this;
    }

    public int slotOf(String field) {
        return type.knownField(field).slot;
    }
}
