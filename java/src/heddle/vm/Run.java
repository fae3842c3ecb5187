package heddle.vm;

import heddle.program.JavaClass;
import heddle.program.Method;
import heddle.program.NotFollowed;
import heddle.wire.Event;
import heddle.wire.FindingKind;
import heddle.wire.Outcome;
import heddle.wire.Test;
import heddle.wire.Trace;
import java.util.Objects;

/** One run of the program, or of one of the JDK's static initialisers: its parts, its trace and its limits. */
public final class Run {
    /** Unwinds the interpreter once the outcome is known. */
    private static final class Over extends RuntimeException {
        private static final long serialVersionUID = 1;

        Over() {
            super(null, null, false, false);
        }
    }

    /** Things that threads can conflict on and that are no object's. */
    public enum Pseudo {
        SPURIOUS_BUDGET, CENSUS, INPUT_GRAPH, TARGETS, LOCK_QUEUES;

        public long address() {
            return Long.BYTES * (ordinal() + 1L);
        }
    }

    private static final int ROUNDS_PER_STEP = 4096;
    private static final int STEPS_AFTER_EXIT = 5000;
    private static final int MAX_SLOTS = 1 << 25;

    public final Machine machine;
    public final Test test;
    public final Trace trace = new Trace();
    /** An initialiser has one thread and no inputs, and what it allocates lasts. */
    public final boolean isInitializer;
    public final Scheduler scheduler;
    public final Symbols symbols;
    public final Memory memory;
    public final Sync sync;
    public final Lifetimes lifetimes;
    public final Inputs inputs;
    public final Interpreter interpreter;
    public VmThread current;
    final Spinning spinning;
    final Targets targets;
    /** Those of the class that it initialises. */
    Obj statics;
    /** On the machine's {@code constants}: whether any run of the program has begun. */
    boolean hasBegun;
    private int stepsLeft;
    private int rounds;
    private boolean isLimitedByExit;
    private boolean hasShownFailure;

    Run(Machine machine, Test test, boolean isInitializer) {
        this.machine = machine;
        this.test = test;
        this.isInitializer = isInitializer;
        stepsLeft = test.maxSteps;
        scheduler = new Scheduler(this);
        symbols = new Symbols(this);
        memory = new Memory(this);
        sync = new Sync(this);
        lifetimes = new Lifetimes(this);
        inputs = new Inputs(this);
        spinning = new Spinning(this);
        targets = new Targets(this);
        interpreter = new Interpreter(this);
    }

    Trace perform(Method start, long region) {
        machine.constants.hasBegun |= !isInitializer;
        current = scheduler.add(0, region);
        try {
            try {
                current.frame = new Frame(start, null);
                while (true) {
                    interpreter.runCurrentThread();
                    scheduler.passControl();
                }
            } catch (NotFollowed limit) {
                cut(limit.getMessage());
            } catch (OutOfMemoryError error) {
                current.frame = null;
                cut("a run used up the memory of heddle's JVM");
            }
        } catch (Over expected) {
            new Ending(this).listPendingThreads();
        }
        if (inputs.script != null) {
            trace.output.setLength(0);
            trace.output.append(Objects.requireNonNullElse(inputs.script.finish(machine.testedCall, this), ""));
        }
        return trace;
    }

    /** Never returns. */
    public void end(Outcome outcome) {
        trace.outcome = outcome;
        if (outcome == Outcome.FAILED) {
            showFailure(null);
        }
        throw new Over();
    }

    /** Lets a debugger see the first failure, while the frames are still there. */
    void showFailure(Obj exception) {
        if (machine.observer != null && !isInitializer && !hasShownFailure) {
            hasShownFailure = true;
            machine.observer.onFailure(this, exception);
        }
    }

    private void cut(String reason) {
        addReason(reason);
        end(Outcome.CUT);
    }

    public Obj allocate(JavaClass type) {
        return allocate(type, type.instanceSlots);
    }

    public Obj allocate(JavaClass type, int slots) {
        if (slots > MAX_SLOTS) {
            throw new NotFollowed("heddle cannot hold an array of more than " + MAX_SLOTS + " elements");
        }
        if (!isInitializer && current.nextAddress + Obj.sizeOf(slots) >> Lifetimes.REGION_BITS > current.id + 1) {
            throw new NotFollowed("a thread allocated more in one run than heddle can name");
        }
        Obj object = new Obj(type, slots, current.nextAddress, isInitializer ? this : null);
        current.nextAddress += Obj.sizeOf(slots);
        return object;
    }

    /** A new pseudo-random number, which depends on the running thread's own history alone. */
    public long freshNumber() {
        current.journal.noteProgress();
        current.nextAddress += Obj.sizeOf(0);
        return Machine.mix(current.nextAddress);
    }

    Event addEvent(Event event) {
        spendStep();
        event.id = trace.events.size();
        event.thread = current.id;
        event.ordinal = current.eventCount++;
        trace.events.add(event);
        return event;
    }

    /** Counts a loop's iteration or a call. */
    void spendRound() {
        if (++rounds == ROUNDS_PER_STEP) {
            rounds = 0;
            spendStep();
            if (!isInitializer && machine.channel.isRecalled()) {
                cut("a run had not ended when its time was up");
            }
            if (trace.isFull()) {
                cut("a run computed more with its inputs than heddle can record");
            }
        }
    }

    private void spendStep() {
        if (stepsLeft-- > 0) {
            return;
        }
        if (isLimitedByExit) {
            cut("a thread was still busy long after the program began to exit; join it");
        }
        if (test.looksFor(FindingKind.STEP_LIMIT)) {
            report(FindingKind.STEP_LIMIT, "the run took more than " + test.maxSteps + " steps", current.stack());
            end(Outcome.FAILED);
        }
        cut("a run took more than " + test.maxSteps + " steps; raise --max-steps, or bound the loop");
    }

    void limitStepsAfterExit() {
        isLimitedByExit |= stepsLeft > STEPS_AFTER_EXIT;
        stepsLeft = Math.min(stepsLeft, STEPS_AFTER_EXIT);
    }

    public void addReason(String message) {
        addCaveat(new Trace.Caveat(true, current.userSite(), message));
    }

    public void addAssumption(String message) {
        addCaveat(new Trace.Caveat(false, 0, message));
    }

    private void addCaveat(Trace.Caveat caveat) {
        for (Trace.Caveat known : trace.caveats) {
            if (known.site() == caveat.site() && known.message().equals(caveat.message())) {
                return;
            }
        }
        trace.caveats.add(caveat);
    }

    void addRacing(long address, int size) {
        for (Trace.Range known : trace.racing) {
            if (known.address() == address) {
                return;
            }
        }
        // A later run reports what does not fit.
        if (trace.racing.size() < 1 << 12) {
            trace.racing.add(new Trace.Range(address, size));
        }
    }

    /**
     * Some things, such as a thread's end, take steps only in programs that can tell when they happen. This one
     * has just shown that it can. Unless the steps were taken, the run is void, and later ones will take them.
     */
    public void requireWatched(long address) {
        if (!isInitializer && !test.watches(address)) {
            addRacing(address, 1);
            end(Outcome.REDUNDANT);
        }
    }

    /** The caller may add to what it returns. */
    Trace.Failure report(FindingKind kind, String message, int[] stack) {
        Trace.Failure failure = new Trace.Failure();
        failure.kind = kind;
        failure.thread = current.id;
        failure.site = stack.length > 0 ? stack[0] : 0;
        failure.stack = stack;
        failure.message = message;
        failure.position = trace.events.size();
        if (test.looksFor(kind)) {
            trace.failures.add(failure);
        }
        return failure;
    }

    /** Ends the run, or if the others are to go on, only stops the running thread. */
    public void fail(FindingKind kind, String message, int[] stack) {
        stopAfter(report(kind, message, stack));
    }

    void stopAfter(Trace.Failure failure) {
        if (!test.keepGoing && test.looksFor(failure.kind)) {
            end(Outcome.FAILED);
        }
        scheduler.stop(VmThread.Stop.FAILURE);
    }
}
