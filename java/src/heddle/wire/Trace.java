package heddle.wire;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What one run did, as in src/trace/trace.hpp. */
public final class Trace {
    /** How a value is shown. */
    public enum Style {
        SIGNED_INTEGER, UNSIGNED_INTEGER, BOOLEAN, FLOATING, POINTER;

        final int code = Layout.code("Input::Style", this);
    }

    /** The state of a thread that had not ended when the run did. */
    public enum State {
        ENABLED, BLOCKED, SPINNING, STOPPED;

        final int code = Layout.code("PendingThread::State", this);
    }

    /** Whether the program asked for a variable, or the variable stands for what a step read. */
    public enum VariableKind {
        INPUT, SHARED_READ;

        final int code = Layout.code("Variable::Kind", this);
    }

    /** How far a JUnit test has come. */
    public enum TestProgress {
        NOT_STARTED, STARTED, PASSED, SKIPPED;

        final int code = Layout.code("TestProgress", this);
    }

    /** Names a variable in the same way under every schedule. */
    public record Variable(int thread, int ordinal, VariableKind kind) {}

    public record Input(Variable variable, Expr node, int site, String name, Style style) {}

    public record Pending(Event next, State state, int blocker, int[] stack) {}

    public record Range(long address, int size) {}

    public record Touch(Range range, int site, int thread, boolean writes) {}

    /** One field or element of the object at {@code address}, or one of its locks. */
    public record MemoryObject(Range range, long address, boolean isOnHeap, int thread, int[] allocation, String type,
            String member, Style style) {}

    public record HeldLock(long address, int thread, int[] stack) {}

    public record SuppressedRace(String suppression, int site, int otherSite) {}

    /** What an assumption's sentence shows, if it shows anything. */
    record Particulars(String subject, int number) {}

    /** A finding before it is confirmed. */
    public static final class Failure {
        public FindingKind kind;
        public int thread;
        public int otherThread = Event.NONE;
        public int site;
        public int otherSite;
        public int object;
        public int[] stack;
        public int[] otherStack = {};
        public Range memory = new Range(0, 0);
        public String message;
        public int position;
        public int otherPosition;
        public int line;
    }

    // Half of what the channel holds, since a run asks only now and then whether its trace is full.
    private static final int MAX_NODES = 1 << 21;
    private static final int MAX_INPUTS = 1 << 19;
    private static final int MAX_RACING = 1 << 12;

    public Outcome outcome = Outcome.CUT;
    public int exitStatus;
    public int movesFollowed;
    public int choicePoints;
    public int successorsAtDeparture;
    // As HoldUp in src/trace/trace.hpp.
    public long holdUpNanos;
    public int holdUpSite;
    public int heldThread;
    public int unrecordedSteps;
    public TestProgress test = TestProgress.NOT_STARTED;
    public final List<Event> events = new ArrayList<>();
    public final List<Pending> pending = new ArrayList<>();
    public final List<Failure> failures = new ArrayList<>();
    public final List<Gap> gaps = new ArrayList<>();
    public final List<Touch> touches = new ArrayList<>();
    public final List<MemoryObject> objects = new ArrayList<>();
    public final List<HeldLock> heldLocks = new ArrayList<>();
    public final List<ScenarioCall> calls = new ArrayList<>();
    public final Set<SuppressedRace> suppressedRaces = new LinkedHashSet<>();
    public final BitSet covered = new BitSet();
    public final StringBuilder output = new StringBuilder();
    /** Lines that came before {@link #output}, and were not kept. */
    long droppedOutputLines;
    final List<Input> inputs = new ArrayList<>();
    final List<Expr> nodes = new ArrayList<>();
    final List<Range> racing = new ArrayList<>();
    final Map<AssumptionKind, Particulars> assumptions = new EnumMap<>(AssumptionKind.class);
    private final Map<Expr, Expr> interned = new HashMap<>();

    /** Takes over all that a run without events or inputs has recorded. */
    public void resumeFrom(Trace prologue) {
        test = prologue.test;
        covered.or(prologue.covered);
        gaps.addAll(prologue.gaps);
        assumptions.putAll(prologue.assumptions);
    }

    /** Whether the run took anything for granted but identity hash codes, which depend on no schedule. */
    public boolean assumesSurroundings() {
        return assumptions.size() > (assumptions.containsKey(AssumptionKind.ONE_IDENTITY_HASH_SET) ? 1 : 0);
    }

    /** Whether so much has been recorded that the run has to end. */
    public boolean isFull() {
        return nodes.size() > MAX_NODES || inputs.size() > MAX_INPUTS;
    }

    /** Drops the start of the output, by whole lines if it can, until at most so many characters are left. */
    public void keepEndOfOutput(int length) {
        int start = output.length() - length;
        if (start <= 0) {
            return;
        }
        int lineEnd = output.indexOf("\n", start - 1);
        if (lineEnd >= 0 && lineEnd + 1 < output.length()) {
            start = lineEnd + 1;
        }
        droppedOutputLines += output.substring(0, start).chars().filter(character -> character == '\n').count();
        output.delete(0, start);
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

    public int inputCount() {
        return inputs.size();
    }

    public Expr addInput(Variable variable, int width, long value, int site, String name, Style style) {
        Expr node = intern(new Expr(inputs.size(), width, value));
        inputs.add(new Input(variable, node, site, name, style));
        return node;
    }

    public void addGap(Gap gap) {
        for (Gap known : gaps) {
            if (known.isSameAs(gap)) {
                return;
            }
        }
        gaps.add(gap);
    }

    public void addAssumption(AssumptionKind kind) {
        addAssumption(kind, 0);
    }

    public void addAssumption(AssumptionKind kind, int number) {
        addAssumption(kind, "", number);
    }

    public void addAssumption(AssumptionKind kind, String subject, int number) {
        assumptions.put(kind, new Particulars(subject, number));
    }

    /** Asks the engine to watch these bytes in later runs. */
    public void addRacing(long address, int size) {
        for (Range known : racing) {
            if (known.address() == address) {
                return;
            }
        }
        // A later run reports what does not fit.
        if (racing.size() < MAX_RACING) {
            racing.add(new Range(address, size));
        }
    }
}
