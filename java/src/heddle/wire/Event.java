package heddle.wire;

/** A step or a decision. src/trace/event.hpp says what each field means. */
public final class Event {
    public static final int ATTEMPT = Layout.of("Event.attempt");
    public static final int FAILED = Layout.of("Event.failed");
    public static final int PREEMPTS = Layout.of("Event.preempts");
    public static final int CHECK = Layout.of("Event.check");
    public static final int ASSUMPTION = Layout.of("Event.assumption");
    public static final int EXPECTS_SYMBOL = Layout.of("Event.expects_symbol");
    /** No event, or no thread. */
    public static final int NONE = -1;

    /** Its place in the trace, if it has one. */
    public int id = NONE;
    public EventKind kind;
    public final EventKind intent;
    public Access access;
    public MemoryOrder order = MemoryOrder.PLAIN;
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

    /** One that touches nothing. */
    public Event(EventKind kind) {
        this(kind, Access.NONE, 0, 0);
    }

    /** Footprints here are equal or disjoint. */
    public boolean conflictsWith(Event step) {
        if (access == Access.NONE || step.access == Access.NONE) {
            return false;
        }
        return access == Access.EVERYTHING || step.access == Access.EVERYTHING
                || address == step.address && (access == Access.WRITE || step.access == Access.WRITE);
    }
}
