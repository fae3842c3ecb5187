package heddle.vm;

import heddle.wire.Access;
import heddle.wire.AssumptionKind;
import heddle.wire.Event;
import heddle.wire.EventKind;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Sleeping and reading the clock. Each thread has its own time, in nanoseconds. Under {@code --sleeps race} neither is
 * a step. Under {@code order} either may have to wait.
 */
public final class VirtualTime {
    /** A deadline further off than this never comes. */
    static final long CENTURY = 1_000_000_000L * 3600 * 24 * 365 * 100;
    private static final long FIRST_READING_NANOS = 1000;
    private static final int READINGS_PER_DOUBLING = 8;
    private static final int MAX_DOUBLINGS = 14;
    /** Under {@code order}, how far a thread that watches the clock may get ahead of the last expiry. */
    private static final long LONGEST_LEAD = 1_000_000;

    private VirtualTime() {}

    /** Whether waits end in the order of their deadlines, and only when no thread can go on. */
    public static boolean ordersSleeps(Run run) {
        return run.test.semantics().ordersSleeps() && !run.scheduler.isAlone();
    }

    /** The running thread's time. Unlike a reading, asking takes none. */
    public static long now(Run run) {
        return run.current.time;
    }

    public static void sleep(Run run, long nanos) {
        VmThread self = run.current;
        long end = Math.min(self.time + Math.min(nanos, CENTURY), CENTURY);
        if (self.granted != null || end > self.time && ordersSleeps(run)) {
            if (!waitUntil(run, end, true)) {
                return;
            }
        } else if (end > self.time) {
            noteWait(run);
            self.time = end;
            noteWake(run);
        }
        self.yielded = true;
    }

    /** What the calendar shows as a run begins. */
    public static long startMillis(Run run) {
        return TimeUnit.SECONDS.toMillis(run.machine.channel.startTime());
    }

    /** Readings draw apart, so that a loop which watches the clock comes to its end. */
    public static long readClock(Run run) {
        VmThread self = run.current;
        run.trace.addAssumption(AssumptionKind.ONE_CLOCK_SEQUENCE);
        self.noteProgress();
        long end = self.time + (FIRST_READING_NANOS << Math.min(self.clockReadings / READINGS_PER_DOUBLING, MAX_DOUBLINGS));
        // Such a loop is a time-out too, and must not run ahead of the other threads.
        if (self.granted != null || ordersSleeps(run) && end - run.expiries.now > LONGEST_LEAD && hasOnlyWaited(run)) {
            if (!waitUntil(run, end, false)) {
                return 0;
            }
        } else {
            self.time = end;
        }
        self.eventsAtReading = run.trace.events.size();
        self.clockReadings++;
        run.testLifecycle.noteClockReading();
        return self.time;
    }

    /** The running thread is about to wait, for a time that has yet to pass. */
    static void noteWait(Run run) {
        run.testLifecycle.noteWait();
        if (!run.scheduler.isAlone()) {
            run.trace.addAssumption(ordersSleeps(run) ? AssumptionKind.SLEEPS_ORDER : AssumptionKind.SLEEPS_RACE);
        }
    }

    /** That time has passed. */
    static void noteWake(Run run) {
        if (!run.scheduler.isAlone() && !ordersSleeps(run)) {
            run.current.wokeAt = run.current.userSite();
        }
    }

    /** The running thread does what others can see. If it has just woken, another may have been held up. */
    static void measureHoldUp(Run run) {
        VmThread self = run.current;
        int site = self.wokeAt;
        if (site == Event.NO_SITE) {
            return;
        }
        self.wokeAt = Event.NO_SITE;
        for (VmThread thread : run.scheduler.live) {
            if (thread == self || thread.isBlocked()) {
                continue;
            }
            long delay = self.time - (thread.isEnabled() ? thread.time : Math.max(thread.time, thread.deadline));
            if (delay > run.trace.holdUpNanos) {
                run.trace.holdUpNanos = delay;
                run.trace.holdUpSite = site;
                run.trace.heldThread = thread.id;
            }
        }
    }

    /** Returns false if the thread has to wait. */
    private static boolean waitUntil(Run run, long end, boolean isInterruptible) {
        VmThread self = run.current;
        if (self.granted == null) {
            noteWait(run);
            self.deadline = end;
            self.isSpinning = self.log.beginSleep(end - self.time);
        }
        Effect effect = Effect.of(new Event(EventKind.RESUME)).withDeadline().enabledWhen(step -> {
            boolean isInterrupted = isInterruptible && self.isInterrupted();
            step.source = isInterrupted ? self.interruptedBy : Event.NONE;
            return Readiness.enabledIf(isInterrupted || self.time >= self.deadline);
        });
        if (!run.perform(effect)) {
            return false;
        }
        self.isSpinning = false;
        return true;
    }

    /** Whether the running thread has only looked at memory, or given way, since its last reading. */
    private static boolean hasOnlyWaited(Run run) {
        VmThread self = run.current;
        List<Event> events = run.trace.events;
        boolean hasWaited = self.yielded;
        for (Event event : events.subList(self.eventsAtReading, events.size())) {
            if (event.thread != self.id) {
                continue;
            }
            if (event.access == Access.WRITE || event.access == Access.EVERYTHING) {
                return false;
            }
            hasWaited |= event.access == Access.READ || event.kind == EventKind.RESUME;
        }
        return hasWaited;
    }
}
