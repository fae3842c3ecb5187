package heddle.wire;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What one run did, as in src/trace/trace.hpp. */
public final class Trace {
    /** How an input is shown. */
    public enum Style {
        SIGNED_INTEGER, UNSIGNED_INTEGER, BOOLEAN, FLOATING;

        final byte code = Layout.code("Input::Style", this);
    }

    /** Of a thread that had not ended when the run did. */
    public enum State {
        ENABLED, BLOCKED, SPINNING, STOPPED;

        final byte code = Layout.code("PendingThread::State", this);
    }

    /** Names a variable in the same way under every schedule. */
    public record Variable(int thread, int ordinal, boolean isSharedRead) {}

    public record Input(Variable variable, Expr node, int site, String name, Style style) {}

    public record Pending(Event next, State state, int blocker, int[] stack) {}

    public record Caveat(boolean isReason, int site, String message) {}

    public record Range(long address, int size) {}

    public record Touch(Range range, int site, int thread, boolean writes) {}

    /** A finding before it is confirmed. */
    public static final class Failure {
        public FindingKind kind;
        public int thread;
        public int otherThread = Event.NONE;
        public int site;
        public int otherSite;
        public int object;
        public int[] stack;
        public String message;
        public int position;
        public int line;
    }

    public Outcome outcome = Outcome.CUT;
    public int exitStatus;
    public int movesFollowed;
    public final List<Event> events = new ArrayList<>();
    public final List<Input> inputs = new ArrayList<>();
    public final List<Pending> pending = new ArrayList<>();
    public final List<Failure> failures = new ArrayList<>();
    public final List<Caveat> caveats = new ArrayList<>();
    public final List<Range> racing = new ArrayList<>();
    public final List<Touch> touches = new ArrayList<>();
    public final BitSet covered = new BitSet();
    public final StringBuilder output = new StringBuilder();
    final List<Expr> nodes = new ArrayList<>();
    private final Map<Expr, Expr> interned = new HashMap<>();

    /** Whether so much has been recorded that the run has to end. */
    public boolean isFull() {
        return nodes.size() > 1 << 21 || inputs.size() > 1 << 19;
    }

    public Expr intern(Expr expr) {
        Expr known = interned.putIfAbsent(expr, expr);
        if (known != null) {
            return known;
        }
        nodes.add(expr);
        expr.id = nodes.size();
        return expr;
    }

    public Expr addInput(Variable variable, int width, long value, int site, String name, Style style) {
        Expr node = intern(new Expr(inputs.size(), width, value));
        inputs.add(new Input(variable, node, site, name, style));
        return node;
    }
}
