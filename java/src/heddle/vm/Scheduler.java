package heddle.vm;

import heddle.wire.Access;
import heddle.wire.Event;
import heddle.wire.EventKind;
import heddle.wire.Outcome;
import heddle.wire.Test;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lets one thread take one step at a time: first as the test's prefix says, then as its policy does. */
public final class Scheduler {
    private record LastWrite(int step, long time) {}

    private static final int INITIAL_THREAD_IDS = 8;

    /** The threads that have not ended, in the order of their ids. */
    public final List<VmThread> live = new ArrayList<>();
    final SchedulingPolicy policy;
    private final Run run;
    /** Null unless the run is a long one. */
    private final Thinning thinning;
    /** By address. */
    private final Map<Long, LastWrite> lastWrites = new HashMap<>();
    private VmThread[] byId = new VmThread[INITIAL_THREAD_IDS];
    private int threadCount;
    private int unjoinedCount;
    private boolean isAlone;
    private int nextMove;

    Scheduler(Run run) {
        this.run = run;
        policy = SchedulingPolicy.of(run);
        thinning = run.test.limits().maxUnrecordedSteps() == 0 ? null : new Thinning(run);
    }

    VmThread add(int id, long region, Clock clock) {
        VmThread thread = new VmThread(id, threadCount, region, clock);
        int place = live.size();
        while (place > 0 && live.get(place - 1).id > id) {
            place--;
        }
        live.add(place, thread);
        if (id >= byId.length) {
            byId = Arrays.copyOf(byId, 2 * id);
        }
        byId[id] = thread;
        threadCount++;
        unjoinedCount++;
        isAlone = threadCount == 1;
        return thread;
    }

    void noteJoined(VmThread thread) {
        if (!thread.isJoined) {
            thread.isJoined = true;
            unjoinedCount--;
            isAlone = unjoinedCount == 1 && !run.test.semantics().freshReads();
        }
    }

    /** Null unless the thread exists in this run. */
    VmThread named(int id) {
        return id >= 0 && id < byId.length ? byId[id] : null;
    }

    /** How many threads this run has had. */
    int threadCount() {
        return threadCount;
    }

    /** Whether every other thread has been joined, so that nothing can race with the running one. */
    public boolean isAlone() {
        return isAlone;
    }

    /**
     * Returns the effect's step as it was granted, or null if the thread must first be chosen; its instruction is
     * then executed again. A step that no other thread could notice is taken at once, and is not recorded.
     */
    Event take(Effect effect) {
        VmThread self = run.current;
        if (self.granted != null) {
            Event granted = self.granted;
            self.granted = null;
            return granted;
        }
        Event step = effect.step;
        self.next = step;
        self.condition = effect.condition;
        self.nextEffect = effect;
        self.keepsDeadline = effect.hasDeadline && VirtualTime.ordersSleeps(run);
        boolean isAlwaysRecorded = step.kind == EventKind.CREATE || step.kind == EventKind.CHOOSE || step.has(Event.ON_CELL);
        if (isAlone && !isAlwaysRecorded && !self.isBlocked()) {
            self.condition = null;
            return step;
        }
        if (self.console != null) {
            run.consoles.noteStep(step);
        }
        step.site = self.userSite();
        if (run.test.recording().explain()) {
            step.object = self.frame.instruction().fieldSite;
        }
        self.isWaiting = true;
        return null;
    }

    /** The running thread takes no more steps, and the others go on. */
    public void stop(VmThread.Stop why) {
        VmThread self = run.current;
        if (why == VmThread.Stop.FAILURE) {
            VirtualTime.measureHoldUp(run);
        }
        self.stop = why;
        self.next = new Event(EventKind.START);
        self.next.site = self.userSite();
        self.isWaiting = true;
    }

    /** Makes the next thread current, with its step granted, or else ends the run. */
    void passControl() {
        if (run.test.semantics().ordersSleeps()) {
            run.expiries.letTimePass();
        }
        VmThread unrecorded = thinning == null ? null : thinning.chooseForSkippedStep();
        if (unrecorded != null) {
            grantUnrecorded(unrecorded);
            return;
        }
        SchedulingPolicy.Decision decision = followPrefix();
        if (decision == null) {
            decision = policy.choose();
        }
        if (decision == null) {
            throw run.end(new Ending(run).conclude());
        }
        grant(decision);
    }

    /** Records a step of a thread that is not running. No policy is asked, since no other step is possible. */
    void recordExpiry(VmThread thread, Event expiry) {
        List<Test.Move> prefix = run.test.prefix();
        if (nextMove < prefix.size()) {
            Test.Move move = prefix.get(nextMove);
            if (move.thread() == thread.id && (move.site() == expiry.site || move.site() == Event.NO_SITE)) {
                nextMove++;
                run.trace.movesFollowed++;
            } else if (!run.test.lenient()) {
                throw run.end(Outcome.DIVERGED);
            }
        } else {
            policy.onExpiry();
        }
        run.addEvent(thread, expiry);
        thread.lastStep = expiry.id;
        thread.stepCount++;
    }

    private void grant(SchedulingPolicy.Decision decision) {
        VmThread chosen = decision.thread();
        VmThread previous = run.current;
        boolean preempts = chosen != previous && !previous.yielded && previous.isEnabled();
        run.current = chosen;
        chosen.next.missed = decision.missed();
        chosen.refreshPendingStep();
        Event step = run.addEvent(chosen, chosen.next);
        step.choice = decision.choice();
        if (preempts) {
            step.flags |= Event.PREEMPTS;
        }
        chosen.lastStep = step.id;
        letTake(chosen, step);
        policy.onStep(step);
        if (thinning != null) {
            thinning.noteRecorded(step);
        }
    }

    private void grantUnrecorded(VmThread chosen) {
        Event step = chosen.next;
        step.thread = chosen.id;
        run.current = chosen;
        thinning.noteSkipped(step);
        letTake(chosen, step);
    }

    private void letTake(VmThread chosen, Event step) {
        // No instruction waits for a thread's first step.
        chosen.granted = step.kind == EventKind.START ? null : step;
        chosen.condition = null;
        chosen.isWaiting = false;
        chosen.yielded = false;
        chosen.stepCount++;
        chosen.keepsDeadline = false;
        VirtualTime.measureHoldUp(run);
        chosen.time = Math.max(chosen.time, run.expiries.now);
        if (step.access != Access.NONE && !step.has(Event.ON_CELL)) {
            linkToLastWrite(chosen, step);
        }
    }

    /** Null if the policy is to choose. */
    private SchedulingPolicy.Decision followPrefix() {
        List<Test.Move> prefix = run.test.prefix();
        while (nextMove < prefix.size()) {
            Test.Move move = prefix.get(nextMove);
            VmThread thread = named(move.thread());
            // A schedule from a run with other sleeps keeps its shape if its moves wait for their threads to wake.
            if (run.test.lenient() && thread != null && thread.awaitsDeadline() && thread.isBlocked()) {
                return null;
            }
            if (thread != null && mustWakeFirst(move, thread)) {
                return new SchedulingPolicy.Decision(thread, 0);
            }
            nextMove++;
            if (thread != null && fits(move, thread)) {
                int missed = missedBy(move, thread);
                run.trace.movesFollowed++;
                return new SchedulingPolicy.Decision(thread, move.choice(), missed);
            }
            if (!run.test.lenient()) {
                throw run.end(Outcome.DIVERGED);
            }
        }
        return null;
    }

    /** Such a schedule also lacks the step with which a sleep ends. */
    private boolean mustWakeFirst(Test.Move move, VmThread thread) {
        if (!run.test.lenient() || !run.test.semantics().ordersSleeps() || move.site() == Event.NO_SITE) {
            return false;
        }
        boolean endsSleep = thread.next.intent == EventKind.RESUME && thread.next.size == 0;
        return endsSleep && move.site() != thread.next.site && thread.isEnabled();
    }

    private int missedBy(Test.Move move, VmThread thread) {
        int missed = policy.limitMissed(thread, move.missed());
        if (run.cells.canMiss(thread, missed)) {
            return missed;
        }
        if (!run.test.lenient()) {
            throw run.end(Outcome.DIVERGED);
        }
        return 0;
    }

    private static boolean fits(Test.Move move, VmThread thread) {
        return !thread.isBlocked() && move.choice() < thread.next.alternatives
                && (move.site() == Event.NO_SITE || move.site() == thread.next.site);
    }

    /** Links the step to the last write of its footprint, and carries virtual time along that link. */
    private void linkToLastWrite(VmThread thread, Event step) {
        LastWrite last = lastWrites.get(step.address);
        if (last != null) {
            if (step.source == Event.NONE) {
                step.source = last.step();
            }
            thread.time = Math.max(thread.time, last.time());
        }
        if (step.access != Access.READ) {
            lastWrites.put(step.address, new LastWrite(step.id, thread.time));
        }
    }
}
