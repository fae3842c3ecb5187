package heddle.wire;

/** A step or a decision. src/trace/event.hpp says what each field means. */
public final class Event {
    public static final int ATTEMPT = Layout.number("Event.attempt");
    public static final int FAILED = Layout.number("Event.failed");
    public static final int PREEMPTS = Layout.number("Event.preempts");
    public static final int CHECK = Layout.number("Event.check");
    public static final int ASSUMPTION = Layout.number("Event.assumption");
    public static final int EXPECTS_SYMBOL = Layout.number("Event.expects_symbol");
    public static final int ON_CELL = Layout.number("Event.on_cell");
    public static final int IDLE = Layout.number("Event.idle");
    public static final int DECIDES = Layout.number("Event.decides");
    /** No event, or no thread. */
    public static final int NONE = -1;
    public static final int NO_SITE = 0;

    /** Its place in the trace, if it has one. */
    public int id = NONE;
    public EventKind kind;
    public final EventKind intent;
    public Access access;
    public MemoryOrder order = MemoryOrder.PLAIN;
    public MemoryOrder successOrder = MemoryOrder.PLAIN;
    public MemoryOrder failureOrder = MemoryOrder.PLAIN;
    public int flags;
    public int thread;
    public int other = NONE;
    public int choice;
    public int alternatives = 1;
    public int ordinal;
    public int site;
    public int source = NONE;
    public int object;
    public Expr expression;
    public Expr stored;
    public Expr symbol;
    public int missed;
    public final long address;
    public final int size;
    public long before;
    public long after;
    public long expected;

    public Event(EventKind kind, Access access, long address, int size) {
        this.kind = kind;
        this.intent = kind;
        this.access = access;
        this.address = address;
        this.size = size;
    }

    /** An event with no footprint. */
    public Event(EventKind kind) {
        this(kind, Access.NONE, 0, 0);
    }

    public boolean has(int flag) {
        return (flags & flag) != 0;
    }

    public void markAttempt(boolean succeeds) {
        flags = flags & ~FAILED | (succeeds ? ATTEMPT : ATTEMPT | FAILED);
    }

    /** Any two footprints in Java are equal or disjoint, so comparing addresses is enough. */
    public boolean conflictsWith(Event step) {
        if (access == Access.NONE || step.access == Access.NONE) {
            return false;
        }
        return access == Access.EVERYTHING || step.access == Access.EVERYTHING
                || address == step.address && (access == Access.WRITE || step.access == Access.WRITE);
    }
}
