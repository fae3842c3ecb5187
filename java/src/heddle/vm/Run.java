package heddle.vm;

import heddle.program.JavaClass;
import heddle.program.Method;
import heddle.program.NotFollowed;
import heddle.wire.Event;
import heddle.wire.FindingKind;
import heddle.wire.Gap;
import heddle.wire.GapKind;
import heddle.wire.Outcome;
import heddle.wire.Test;
import heddle.wire.Trace;
import java.util.HashMap;
import java.util.Map;

/** One run of the program, or of one of the JDK's static initialisers: its parts and its trace. */
public final class Run {
    /** Unwinds the interpreter once the outcome is known. */
    static final class Over extends RuntimeException {
        private static final long serialVersionUID = 1;

        private Over() {
            super(null, null, false, false);
        }
    }

    public static final int MAX_SLOTS = 1 << 25;

    public final Machine machine;
    public final Test test;
    public final Trace trace = new Trace();
    /** An initialiser has one thread and no inputs, and the objects that it allocates are persistent. */
    public final boolean isInitializer;
    public final Scheduler scheduler;
    public final Symbols symbols;
    public final Memory memory;
    public final Locks locks;
    public final Latches latches;
    public final Waits waits;
    public final Permits permits;
    public final Guards guards;
    public final Gates gates;
    public final Consoles consoles;
    public final TestLifecycle testLifecycle;
    public final Lifetimes lifetimes;
    public final Inputs inputs;
    public final Interpreter interpreter;
    public final Loaders loaders;
    public final FileSteps files;
    public VmThread current;
    final Attempts attempts;
    final CacheCalls cacheCalls;
    final Cells cells;
    final FinalFields finalFields;
    final SpinDetector spinDetector;
    final Targets targets;
    final StepBudget budget;
    final Expiries expiries;
    /** For an initialiser, the statics of its class; otherwise null. */
    final Obj ownStatics;
    /** It is the initialiser of a library's class; see {@link Purity}. */
    final boolean mustBePure;
    /** The run may still end at a {@link Checkpoint}. */
    boolean isInPrologue;
    /** What the prologue was told of the watch set. */
    final Map<Long, Boolean> watchesAsked = new HashMap<>();
    /** Null unless the run is made for a person to read. */
    final Explanations explanations;
    private final Performer performer;
    private boolean hasShownFailure;
    /** See {@link #askToWatch}. */
    private boolean lacksSteps;

    Run(Machine machine, Test test, Obj ownStatics) {
        this.machine = machine;
        this.test = test;
        this.ownStatics = ownStatics;
        isInitializer = ownStatics != null;
        mustBePure = isInitializer && !ownStatics.type.isJdk();
        explanations = test.recording().explain() && !isInitializer ? new Explanations(this) : null;
        budget = new StepBudget(this);
        scheduler = new Scheduler(this);
        expiries = new Expiries(this);
        performer = new Performer(this);
        symbols = new Symbols(this);
        cells = new Cells(this);
        finalFields = new FinalFields(this);
        memory = new Memory(this);
        attempts = new Attempts(this);
        locks = new Locks(this);
        latches = new Latches(this);
        waits = new Waits(this);
        permits = new Permits(this);
        guards = new Guards(this);
        gates = new Gates(this);
        consoles = new Consoles(this);
        testLifecycle = new TestLifecycle(this);
        lifetimes = new Lifetimes(this);
        inputs = new Inputs(this);
        spinDetector = new SpinDetector(this);
        targets = new Targets(this);
        cacheCalls = new CacheCalls(this);
        loaders = new Loaders(this);
        files = new FileSteps(this);
        interpreter = new Interpreter(this);
    }

    /** Runs a static method that takes nothing as the main thread, which allocates from {@code region} on. */
    Trace execute(Method start, long region) {
        current = scheduler.add(VmThread.MAIN, region, new Clock());
        current.frame = new Frame(start, null);
        return finish();
    }

    Trace resume(Checkpoint checkpoint) {
        current = scheduler.add(VmThread.MAIN, Addresses.regionOfThread(VmThread.MAIN), new Clock());
        checkpoint.restore(this);
        return finish();
    }

    private Trace finish() {
        try {
            interpret();
        } catch (Over expected) {
            expiries.discountEarlyExpiries();
            new Ending(this).listPendingThreads();
        }
        if (inputs.script != null) {
            trace.output.setLength(0);
            trace.output.append(inputs.script.finish(machine.testedCall, this));
        }
        return trace;
    }

    /** Ends only by throwing {@link Over}. */
    private void interpret() {
        try {
            while (true) {
                interpreter.runCurrentThread();
                scheduler.passControl();
            }
        } catch (NotFollowed limit) {
            throw cut(limit.gap);
        } catch (OutOfMemoryError error) {
            current.frame = null;
            throw cut(Gap.of(GapKind.JVM_MEMORY_LIMIT));
        }
    }

    /** Returns false if the running thread has to wait. */
    boolean perform(Effect effect) {
        return performer.perform(effect);
    }

    public boolean looksFor(FindingKind kind) {
        boolean needsAllSteps = kind == FindingKind.DATA_RACE || kind == FindingKind.HANG || kind == FindingKind.STEP_LIMIT;
        return test.semantics().looksFor(kind) && !(lacksSteps && needsAllSteps);
    }

    public boolean watches(long address) {
        boolean isWatched = test.watched().contains(address);
        if (isInPrologue) {
            watchesAsked.put(address, isWatched);
        }
        return isWatched;
    }

    /**
     * Some operations, such as a thread's end, take steps only in programs that can tell when they happen. This
     * program has just shown that it can. Unless the steps were taken, the run is void, and later ones will take them.
     */
    public void requireWatched(long address) {
        if (!isInitializer && !watches(address)) {
            trace.addRacing(address, 1);
            throw end(Outcome.REDUNDANT);
        }
    }

    /**
     * As {@link #requireWatched}, where the program can go on without the steps. A large program needs many such
     * addresses, and one run then learns them all. What it does is still an execution, so a deadlock or an exception
     * counts. But it lacks some of happens-before, so from here on it has no races, hangs or stale reads. Nor has it gaps,
     * which later runs meet again.
     */
    void askToWatch(long address) {
        if (!isInitializer && !watches(address)) {
            trace.addRacing(address, 1);
            lacksSteps = true;
        }
    }

    boolean lacksSteps() {
        return lacksSteps;
    }

    /** For steps that the witnesses of release 0.1.0 lack. A run that is only shown goes on without them. */
    void requireWatchedInSearch(long address) {
        if (!test.recording().explain()) {
            requireWatched(address);
        }
    }

    public Obj allocate(JavaClass type) {
        Obj object = allocate(type, type.instanceSlots);
        guards.noteAllocation(object);
        return object;
    }

    public Obj allocate(JavaClass type, int slots) {
        if (slots > MAX_SLOTS) {
            throw new NotFollowed(Gap.of(GapKind.ARRAY_LENGTH_LIMIT, MAX_SLOTS));
        }
        boolean isInCache = current.frame.isInCache;
        long address = isInCache ? cacheCalls.allocate(Obj.sizeOf(slots)) : takeAddress(slots);
        Obj object = isInitializer ? Obj.persistent(type, slots, address, this) : Obj.ofRun(type, slots, address, this);
        object.isInternal = isInCache || isInitializer && ownStatics.isInternal;
        return object;
    }

    private long takeAddress(int slots) {
        long address = current.nextAddress;
        long end = address + Obj.sizeOf(slots);
        if (!isInitializer && end >= Addresses.regionOfThread(current.id + 1)) {
            throw new NotFollowed(GapKind.HEAP_LIMIT);
        }
        current.nextAddress = end;
        if (explanations != null) {
            explanations.noteAllocation(address);
        }
        return address;
    }

    /** A new pseudo-random number, which depends on the running thread's own history alone. */
    public long freshNumber() {
        if (current.frame.isInCache) {
            return Addresses.mix(cacheCalls.allocate(Obj.sizeOf(0)));
        }
        current.noteProgress();
        current.nextAddress += Obj.sizeOf(0);
        return Addresses.mix(current.nextAddress);
    }

    Event addEvent(Event event) {
        return addEvent(current, event);
    }

    Event addEvent(VmThread thread, Event event) {
        budget.spendStep();
        event.id = trace.events.size();
        event.thread = thread.id;
        event.ordinal = thread.eventCount;
        thread.eventCount++;
        trace.events.add(event);
        return event;
    }

    /** Records a gap at the running thread's site. The run goes on. */
    public void addGap(Gap gap) {
        if (!lacksSteps) {
            trace.addGap(gap.at(current.userSite()));
        }
    }

    /** Records a failure of the running thread, if the test looks for its kind. The caller may add to it. */
    Trace.Failure report(FindingKind kind, String message, int[] stack) {
        Trace.Failure failure = new Trace.Failure();
        failure.kind = kind;
        failure.thread = current.id;
        failure.site = stack.length > 0 ? stack[0] : Event.NO_SITE;
        failure.stack = stack;
        failure.message = message;
        failure.position = trace.events.size();
        if (looksFor(kind)) {
            testLifecycle.beforeFailure(kind);
            trace.failures.add(failure);
        }
        return failure;
    }

    /** At the running thread's present place. */
    public void fail(FindingKind kind, String message) {
        fail(kind, message, current.stack());
    }

    void fail(FindingKind kind, String message, int[] stack) {
        stopAfter(report(kind, message, stack));
    }

    /** Ends the run, or if the other threads are to go on, only stops the running one. */
    void stopAfter(Trace.Failure failure) {
        if (!test.semantics().keepGoing() && looksFor(failure.kind)) {
            throw end(Outcome.FAILED);
        }
        scheduler.stop(VmThread.Stop.FAILURE);
    }

    /** The caller throws the result. */
    Over end(Outcome outcome) {
        boolean hasFailed = outcome == Outcome.FAILED && !trace.failures.isEmpty();
        trace.outcome = lacksSteps && !hasFailed ? Outcome.REDUNDANT : outcome;
        if (trace.outcome == Outcome.FAILED) {
            VirtualTime.measureHoldUp(this);
            showFailure(null);
        }
        return new Over();
    }

    /** The caller throws the result. */
    Over cut(Gap gap) {
        addGap(gap);
        return end(Outcome.CUT);
    }

    /** Lets a debugger see the first failure, while the frames are still there. */
    void showFailure(Obj exception) {
        if (machine.observer != null && !isInitializer && !hasShownFailure) {
            hasShownFailure = true;
            machine.observer.onFailure(this, exception);
        }
    }
}
