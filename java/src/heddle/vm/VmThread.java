package heddle.vm;

import heddle.wire.Event;
import heddle.wire.Expr;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;

/** A thread of the program, during one run. It is a stack of frames, and no thread of the JVM's. */
public final class VmThread {
    /** Why it takes no more steps. */
    public enum Stop { ENDED, FAILURE, ASSUMPTION, EXIT, SPIN }

    /** {@code RELUCTANT}: it can go on, but only by timing out. */
    enum Readiness { BLOCKED, RELUCTANT, READY }

    /** Says whether the pending step can be taken now, and brings that step up to date. */
    interface Poll {
        Readiness poll(Event step);
    }

    public final int id;
    /** Its {@code java.lang.Thread}. */
    public Obj object;
    public Frame frame;
    /** Null while it is active. */
    public Stop stop;
    public boolean yielded;
    /** Virtual nanoseconds. It is never behind a step that it depends on, so equivalent schedules agree. */
    public long time;
    public int clockReadings;
    /** How many threads it has given a default name, and how many an id. */
    public final int[] threadsNamed = new int[2];

    final int rank;
    /** Opens when it ends. */
    final Point end;
    final Clock clock = new Clock();
    /** Its clock at its last release fence, and what its next acquire fence will learn. */
    final Clock fenced = new Clock();
    final Clock unfenced = new Clock();
    final Spinning.Journal journal = new Spinning.Journal();
    /** The classes that it knows to be initialised, and those with the ones that it is initialising. */
    final BitSet initialized = new BitSet();
    final BitSet usable = new BitSet();
    /** The conditions that it has put in the trace. */
    final Set<Expr> decided = new HashSet<>();

    boolean isDaemon;
    boolean isJoined;
    /** Where it was started. It stands for the thread while that is in no code of the user's. */
    int origin;
    long nextAddress;

    boolean isWaiting;
    Event next;
    Poll poll;
    Point wantedLock;
    long deadline;
    /** The step that it was chosen to take, until its instruction has been run again and has taken it. */
    Event granted;
    boolean isAsleep;
    boolean isSpinning;
    /** The targets that it is at. */
    long targets;

    /** The queue that it is in, until it is woken. */
    Point queue;
    Point lastQueue;
    boolean isInterruptible;
    boolean wasInterrupted;
    int wokenBy = Event.NONE;
    final Clock wakeClock = new Clock();
    long wakeTime;

    int eventCount;
    int stepCount;
    int inputCount;
    int childCount;
    int lastStep = Event.NONE;

    VmThread(int id, int rank, long region) {
        this.id = id;
        this.rank = rank;
        end = new Point(region);
        nextAddress = region + Obj.sizeOf(0);
        clock.tick(rank);
    }

    public boolean isWaiting() {
        return isWaiting;
    }

    /** It did something that an idle iteration of a loop does not. */
    public void noteProgress() {
        journal.noteProgress();
    }

    Readiness readiness() {
        return stop != null ? Readiness.BLOCKED : poll == null ? Readiness.READY : poll.poll(next);
    }

    /** The innermost site in the user's own code. */
    public int userSite() {
        for (Frame each = frame; each != null; each = each.caller) {
            if (each.instruction().site != 0) {
                return each.instruction().site;
            }
        }
        return origin;
    }

    /** The user's sites, innermost first. */
    public int[] stack() {
        int[] sites = new int[64];
        int count = 0;
        for (Frame each = frame; each != null && count < sites.length; each = each.caller) {
            if (each.instruction().site != 0) {
                sites[count++] = each.instruction().site;
            }
        }
        return count == 0 && origin != 0 ? new int[] {origin} : Arrays.copyOf(sites, count);
    }
}
