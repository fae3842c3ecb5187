package heddle.vm;

import heddle.wire.Event;
import heddle.wire.EventKind;
import heddle.wire.Expr;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** A thread of the program, during one run. It is a stack of frames, and no thread of the JVM's. */
public final class VmThread {
    /** Why a thread takes no more steps. */
    public enum Stop { ENDED, FAILURE, ASSUMPTION, EXIT, SPIN }

    public static final int MAIN = 0;
    /** A thread's own epochs start at 1. */
    static final int NO_EPOCH = 0;
    private static final int MAX_STACK_SITES = 64;

    /** The same under every schedule. */
    public final int id;
    /** The thread's {@code java.lang.Thread}. */
    public Obj object;
    public Frame frame;
    /** How many threads this one has given a default name, and how many an id. */
    public final int[] threadsNumbered = new int[2];

    /** The thread's place in this run's order of creation, and so in vector clocks. */
    final int index;
    /** A latch that opens when the thread ends. */
    final SyncObject end;
    /** Null while the thread is active. */
    Stop stop;
    /** Null for the main thread. */
    VmThread creator;
    /** How many threads the creator had started before. */
    int ordinal;
    boolean isDaemon;
    boolean isJoined;
    /** The site that started the thread. It stands for the thread's place while that is in no code of the user's. */
    int startSite;
    long nextAddress;
    /** Where the thread's creator would have allocated next when it started the thread. */
    long creatorsNextAddress;

    final Clock clock;
    /** The clock at the thread's last release fence. */
    final Clock lastReleaseFence = new Clock();
    /** What the thread's next acquire fence will acquire. */
    final Clock nextAcquireFence = new Clock();
    /** For each object that {@link FinalFields} vouches for, the writes to it that the thread cannot miss. */
    final Map<Obj, Clock> frozen = new HashMap<>();
    /** Virtual nanoseconds. A thread is never behind a step that it depends on, so equivalent schedules agree. */
    long time;
    int clockReadings;
    /** How many events the run had at the last reading. */
    int eventsAtReading;
    /** Under {@code --sleeps race}: where the thread has slept since its last step. */
    int wokeAt = Event.NO_SITE;

    final AccessLog log = new AccessLog(this);
    boolean isSpinning;
    // See TimedLoops.
    int timeouts;
    TimedLoops.Round round;
    /** The classes that the thread knows to be initialised. */
    final BitSet initialized = new BitSet();
    /** Those classes, and the ones that the thread is initialising. */
    final BitSet usable = new BitSet();
    /** The conditions that the thread has put in the trace. */
    final Set<Expr> decided = new HashSet<>();
    /** A bit for each target that the thread is at. */
    long targets;

    // See Guards.
    Guards.Merge merge;
    /** How many times the thread holds locks that are under guards. */
    int guardedHolds;
    boolean hasInterruptOnGuard;

    // See Permits.
    boolean hasInterruptPermit;
    /** When the thread last came to a hidden park, if it has not parked since. */
    int hiddenParkEpoch = NO_EPOCH;

    /** The stream under whose monitor the thread is, if {@link Consoles} has left that monitor out. */
    Obj console;
    int consoleDepth;
    boolean hasSteppedInConsole;

    // The pending step.
    boolean isWaiting;
    boolean yielded;
    Event next;
    Effect.Condition condition;
    Effect nextEffect;
    long deadline;
    /** The step has a deadline, and sleeps are in order. */
    boolean keepsDeadline;
    /** The step that the thread was chosen for, until its instruction has been executed again and has taken it. */
    Event granted;

    /** The queue that the thread joined, until it resumes. */
    SyncObject queue;
    /** The thread is no longer among that queue's waiters. */
    boolean isWoken;
    boolean wasInterrupted;
    int wokenBy = Event.NONE;
    /** The step that last set the thread's flag when that was clear. */
    int interruptedBy = Event.NONE;
    final Clock wakeClock = new Clock();
    long wakeTime;

    int eventCount;
    int stepCount;
    int inputCount;
    int childCount;
    int lastStep = Event.NONE;

    private boolean isInterruptible;

    /** The thread takes over the clock, which holds what happens before its start. */
    VmThread(int id, int index, long region, Clock clock) {
        this.id = id;
        this.index = index;
        this.clock = clock;
        end = new SyncObject(region);
        nextAddress = region + Obj.sizeOf(0);
        clock.tick(index);
    }

    /** The slot of a {@code java.lang.Thread} that says whether it has been interrupted. */
    public static int interruptFlagOf(Obj thread) {
        return thread.slotOf("interrupted");
    }

    /** Watched if the thread's hidden parks are steps. No object lies there. */
    long hiddenParksAddress() {
        return end.address + Long.BYTES;
    }

    boolean hasAllocated(Obj allocated) {
        return Addresses.areInOneThreadsRegion(allocated.address, end.address);
    }

    /** Whether the thread's creator had allocated the object before it started the thread. */
    boolean isYoungerThan(Obj allocated) {
        return Addresses.areInOneThreadsRegion(allocated.address, creatorsNextAddress)
                && allocated.address < creatorsNextAddress;
    }

    public boolean isWaiting() {
        return isWaiting;
    }

    /** The thread did something by itself that an idle iteration of a loop does not. */
    public void noteProgress() {
        log.noteProgress();
        round = null;
    }

    /** Also brings the pending step up to date. */
    Readiness readiness() {
        if (stop != null) {
            return Readiness.BLOCKED;
        }
        return condition == null ? Readiness.ENABLED : condition.check(next);
    }

    /** Whether the pending step has a deadline that has to come before the step can time out. */
    boolean awaitsDeadline() {
        return keepsDeadline && stop == null && deadline > time;
    }

    /** Orders threads by name, since their ids differ from one worker to the next. */
    boolean precedes(VmThread other) {
        if (creator == null || other.creator == null) {
            return other.creator != null;
        }
        return creator == other.creator ? ordinal < other.ordinal : creator.precedes(other.creator);
    }

    /** Brings the pending step up to date with the state that it would find. */
    void refreshPendingStep() {
        readiness();
    }

    boolean isBlocked() {
        return readiness() == Readiness.BLOCKED;
    }

    /** Whether the thread can go on without timing out. */
    boolean isEnabled() {
        return readiness() == Readiness.ENABLED;
    }

    /** The thread that its pending step joins, or the holder of the lock that it wants, or {@link Event#NONE}. */
    int blocker() {
        if (next.intent == EventKind.JOIN) {
            return next.other;
        }
        VmThread holder = next.intent == EventKind.LOCK ? nextEffect.syncObject.owner : null;
        return holder != null ? holder.id : Event.NONE;
    }

    boolean isInterrupted() {
        return object != null && object.values[interruptFlagOf(object)] != 0;
    }

    /** Returns false, and joins nothing, if an interrupt came first. */
    boolean joinQueue(SyncObject target, boolean interruptibly) {
        if (interruptibly && isInterrupted()) {
            return false;
        }
        queue = target;
        isWoken = false;
        isInterruptible = interruptibly;
        wasInterrupted = false;
        target.waiters.add(this);
        return true;
    }

    void leaveQueue() {
        queue.waiters.remove(this);
        isWoken = true;
    }

    boolean isInInterruptibleWait() {
        return queue != null && !isWoken && isInterruptible;
    }

    /** The innermost site in the user's own code. */
    public int userSite() {
        int site = frame == null ? Event.NO_SITE : frame.userSite();
        return site != Event.NO_SITE ? site : startSite;
    }

    /** The user's sites, innermost first. */
    public int[] stack() {
        int[] sites = new int[MAX_STACK_SITES];
        int count = 0;
        for (Frame each = frame; each != null && count < sites.length; each = each.caller) {
            if (each.isInUserCode()) {
                sites[count] = each.instruction().site;
                count++;
            }
        }
        return count == 0 && startSite != Event.NO_SITE ? new int[] {startSite} : Arrays.copyOf(sites, count);
    }
}
