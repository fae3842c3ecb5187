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

    /** By rank. */
    public final List<VmThread> threads = new ArrayList<>();
    /** Those that have not ended, by id. */
    public final List<VmThread> live = new ArrayList<>();
    int unjoined;
    private final Run run;
    private final Map<Long, LastWrite> lastWrites = new HashMap<>();
    private VmThread[] byId = new VmThread[8];
    private Policy policy;
    private int nextMove;
    private boolean isPastPrefix;
    private boolean hasSleepers;
    private Event lastStep;
    private int spuriousUsed;

    Scheduler(Run run) {
        this.run = run;
    }

    Policy policy() {
        if (policy == null) {
            policy = Policy.of(run);
        }
        return policy;
    }

    VmThread add(int id, long region) {
        VmThread thread = new VmThread(id, threads.size(), region);
        threads.add(thread);
        int place = live.size();
        while (place > 0 && live.get(place - 1).id > id) {
            place--;
        }
        live.add(place, thread);
        if (id >= byId.length) {
            byId = Arrays.copyOf(byId, 2 * id);
        }
        byId[id] = thread;
        unjoined++;
        return thread;
    }

    /** Null unless it exists in this run. */
    VmThread named(int id) {
        return id >= 0 && id < byId.length ? byId[id] : null;
    }

    /** Every other thread has been joined, so nothing can race with this one. */
    public boolean isAlone() {
        return unjoined == 1 && (!run.test.freshReads || threads.size() == 1);
    }

    /**
     * Returns the step's event, for the caller to finish. It returns null if the thread must first be chosen;
     * the caller then leaves everything as it is, and its instruction is run again. A step that no other thread
     * could notice is taken at once and not recorded.
     */
    Event take(Event step, VmThread.Poll poll) {
        VmThread self = run.current;
        if (self.granted != null) {
            Event granted = self.granted;
            self.granted = null;
            return granted;
        }
        self.next = step;
        self.poll = poll;
        if (isAlone() && step.kind != EventKind.CREATE && step.kind != EventKind.CHOOSE
                && self.readiness() != VmThread.Readiness.BLOCKED) {
            self.poll = null;
            return step;
        }
        step.site = self.userSite();
        step.object = run.test.explain ? self.frame.instruction().object : 0;
        self.isWaiting = true;
        return null;
    }

    /** A step that is always enabled and writes a pseudo-object. */
    public boolean touch(Run.Pseudo object) {
        return take(new Event(EventKind.CALL, Access.WRITE, object.address(), 1), null) != null;
    }

    /** The running thread takes no more steps, and the others go on. */
    public void stop(VmThread.Stop why) {
        VmThread self = run.current;
        self.stop = why;
        self.next = new Event(EventKind.START);
        self.next.site = self.userSite();
        self.isWaiting = true;
    }

    /** Whether a wait or a weak compare-and-set is to fail spuriously. It may have to wait. */
    public boolean chooseSpurious() {
        if (run.test.spurious == 0) {
            return false;
        }
        Event step = take(new Event(EventKind.CHOOSE, Access.WRITE, Run.Pseudo.SPURIOUS_BUDGET.address(), 1), next -> {
            next.alternatives = spuriousUsed < run.test.spurious ? 2 : 1;
            return VmThread.Readiness.READY;
        });
        if (step == null || step.choice == 0) {
            return false;
        }
        spuriousUsed++;
        run.current.journal.noteProgress();
        return true;
    }

    /** Makes the next thread current, with its step granted, or else ends the run. */
    void passControl() {
        Policy.Decision decision = followPrefix();
        decision = decision != null ? decision : askPolicy();
        if (decision == null) {
            new Ending(run).conclude();
            return;
        }
        VmThread previous = run.current;
        VmThread chosen = decision.thread();
        boolean preempts = chosen != previous && !previous.yielded && previous.readiness() == VmThread.Readiness.READY;
        run.current = chosen;
        chosen.readiness();
        Event step = run.addEvent(chosen.next);
        step.choice = decision.choice();
        step.flags |= preempts ? Event.PREEMPTS : 0;
        chosen.granted = step.kind == EventKind.START ? null : step;
        chosen.lastStep = step.id;
        chosen.poll = null;
        chosen.isWaiting = false;
        chosen.yielded = false;
        chosen.stepCount++;
        lastStep = step;
        if (step.access != Access.NONE) {
            linkToLastWrite(chosen, step);
        }
        policy().note(step);
    }

    private Policy.Decision followPrefix() {
        while (nextMove < run.test.prefix.length) {
            Test.Move move = run.test.prefix[nextMove++];
            VmThread thread = named(move.thread());
            if (thread != null && thread.readiness() != VmThread.Readiness.BLOCKED
                    && move.choice() < thread.next.alternatives
                    && (move.site() == 0 || move.site() == thread.next.site)) {
                run.trace.movesFollowed++;
                return new Policy.Decision(thread, move.choice());
            }
            if (!run.test.lenient) {
                run.end(Outcome.DIVERGED);
            }
        }
        return null;
    }

    private Policy.Decision askPolicy() {
        if (!isPastPrefix) {
            for (int id : run.test.asleep) {
                if (named(id) != null) {
                    named(id).isAsleep = true;
                    hasSleepers = true;
                }
            }
        } else if (hasSleepers) {
            wakeSleepers();
        }
        isPastPrefix = true;
        return policy().choose();
    }

    private void wakeSleepers() {
        hasSleepers = false;
        for (VmThread thread : live) {
            if (thread.isAsleep) {
                thread.readiness();
                thread.isAsleep = !lastStep.conflictsWith(thread.next);
                hasSleepers |= thread.isAsleep;
            }
        }
    }

    /** Links the step to the last write of its footprint, and carries time along that link. */
    private void linkToLastWrite(VmThread thread, Event step) {
        LastWrite last = lastWrites.get(step.address);
        if (last != null) {
            step.source = step.source == Event.NONE ? last.step() : step.source;
            thread.time = Math.max(thread.time, last.time());
        }
        if (step.access != Access.READ) {
            lastWrites.put(step.address, new LastWrite(step.id, thread.time));
        }
    }
}
