package heddle.vm;

import heddle.wire.Event;
import heddle.wire.EventKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;

/** Steers threads along abstract traces. src/trace/guidance.hpp has the rules. */
final class GuidedPolicy extends Policy {
    private enum Role { FREE, HELD, PARKED }

    private static final class Walker {
        Role role = Role.FREE;
        /** Its rank, as it was in this leg after this many of its steps. */
        long rank;
        int rankedIn = -1;
        int rankedAfter;
        /** How many steps it has taken in this round. */
        int steps;
        int visits;
        /** For each mark, how many other events it had at its last visit. */
        final Map<Integer, Integer> lastVisits = new HashMap<>();
    }

    private static final int FAIR_SHARE = 256;
    private static final int STEPS_WITH_TIME_OUTS = 16;
    private static final int MAX_VISITS = 1 << 14;

    private final Guidance guidance;
    private final List<Walker> walkers = new ArrayList<>();
    private final SplittableRandom random;
    /** Ends the run; null if the standard policy does. */
    private final Policy sampling;
    private int leg;
    private int rounds;
    private int stepsInRound;
    private int visitsLeft;
    /** The thread that is in the block of a leg, and has yet to get through it. */
    private VmThread inside;
    private int lastFinisher;
    private VmThread onDetour;
    private int detourLeft;

    GuidedPolicy(Run run) {
        super(run);
        guidance = new Guidance(run.test.guidance);
        random = new SplittableRandom(run.test.seed);
        sampling = run.test.depth == 0 ? null : new SamplingPolicy(run, true);
        visitsLeft = Math.min(MAX_VISITS, run.test.maxSteps / 8);
    }

    @Override
    Decision choose() {
        VmThread thread = run.scheduler.live.isEmpty() ? null : pursue();
        if (thread == null) {
            return sampling == null ? super.choose() : sampling.choose();
        }
        return new Decision(thread, sampling == null ? 0 : random.nextInt(thread.next.alternatives));
    }

    @Override
    void note(Event step) {
        super.note(step);
        if (step.kind != EventKind.CREATE && step.kind != EventKind.START) {
            stepsInRound++;
            walker(run.current).steps++;
        }
        if (sampling != null && isOver()) {
            sampling.note(step);
        }
    }

    @Override
    void enter(int block) {
        if (!guidance.observed.get(block)) {
            return;
        }
        VmThread self = run.current;
        Walker walker = walker(self);
        Integer now = self.eventCount - walker.visits;
        if (visitsLeft > 0 && !now.equals(walker.lastVisits.put(block, now))) {
            walker.visits++;
            visitsLeft--;
            run.addEvent(new Event(EventKind.VISIT)).site = block;
        }
        if (inside == self && (block == leg().block() || guidance.rankOf(self, leg()) != Guidance.AT_GOAL)) {
            endRound(self);
        }
        if (!isOver() && leg().block() == block && mayWalk(self)) {
            reachGoal(self);
        }
    }

    private boolean isOver() {
        return leg == guidance.legs.size();
    }

    private Guidance.Leg leg() {
        return guidance.legs.get(leg);
    }

    private int wantedThread() {
        return leg().thread() == Guidance.SAME_THREAD ? lastFinisher : leg().thread();
    }

    private Walker walker(VmThread thread) {
        while (walkers.size() <= thread.rank) {
            walkers.add(new Walker());
        }
        return walkers.get(thread.rank);
    }

    private long rankOf(VmThread thread) {
        Walker known = walker(thread);
        if (known.rankedIn != leg || known.rankedAfter != thread.stepCount) {
            known.rank = guidance.rankOf(thread, leg());
            known.rankedIn = leg;
            known.rankedAfter = thread.stepCount;
        }
        return thread.stop != null ? Guidance.HOPELESS : known.rank;
    }

    private void beginRound() {
        inside = null;
        stepsInRound = 0;
        walkers.forEach(each -> each.steps = 0);
    }

    private void endLeg() {
        Event visit = run.addEvent(new Event(EventKind.VISIT));
        visit.flags = rounds < leg().rounds() ? Event.FAILED : 0;
        visit.site = leg().block();
        visit.before = rounds;
        visit.expected = ++leg;
        rounds = 0;
        beginRound();
    }

    private void endRound(VmThread thread) {
        walker(thread).role = leg().arrives() ? Role.PARKED : Role.HELD;
        lastFinisher = thread.id;
        if (++rounds == leg().rounds()) {
            endLeg();
        }
        beginRound();
    }

    private boolean mayWalk(VmThread thread) {
        return wantedThread() == Guidance.ANY_THREAD ? walker(thread).role != Role.PARKED : wantedThread() == thread.id;
    }

    /** Returns whether that ended a round. */
    private boolean reachGoal(VmThread thread) {
        if (!leg().arrives()) {
            inside = thread;
            return false;
        }
        endRound(thread);
        return true;
    }

    /** The thread, or the one that holds what it waits for. Null if none of them can go on. */
    private VmThread moverFor(VmThread waiting) {
        VmThread thread = waiting;
        for (int hops = 0; thread != null && hops < run.scheduler.live.size(); hops++) {
            VmThread.Readiness state = thread.readiness();
            if (state != VmThread.Readiness.BLOCKED) {
                return state == VmThread.Readiness.READY || walker(thread).steps < STEPS_WITH_TIME_OUTS ? thread : null;
            }
            if (thread.stop != null || thread.next.intent == EventKind.JOIN) {
                return null;
            }
            thread = run.scheduler.named(Ending.blockerOf(thread));
            thread = thread != null && walker(thread).role == Role.PARKED ? null : thread;
        }
        return null;
    }

    /** Lower is better, from the first number on. */
    private long[] standingOf(VmThread thread, boolean canMove, long rank) {
        long tieBreak = sampling == null ? thread.id : Machine.mix(Machine.mix(run.test.seed + thread.id));
        Walker state = walker(thread);
        return new long[] {canMove ? 0 : 1, state.steps / FAIR_SHARE, state.role.ordinal(), rank, tieBreak};
    }

    /** The thread with the best standing, of those that have one. */
    private VmThread best(Function<VmThread, long[]> standing) {
        VmThread best = null;
        long[] toBeat = null;
        for (VmThread thread : run.scheduler.live) {
            long[] own = standing.apply(thread);
            if (own != null && (best == null || Arrays.compare(own, toBeat) < 0)) {
                best = thread;
                toBeat = own;
            }
        }
        return best;
    }

    private VmThread bestCandidate() {
        if (wantedThread() == Guidance.ANY_THREAD) {
            return best(thread -> !mayWalk(thread) || rankOf(thread) == Guidance.HOPELESS ? null
                    : standingOf(thread, moverFor(thread) != null, rankOf(thread)));
        }
        int id = wantedThread();
        while (id != Event.NONE && run.scheduler.named(id) == null) {
            id = run.machine.channel.creatorOf(id);
        }
        VmThread thread = run.scheduler.named(id);
        return thread != null && thread.stop == null && (id != wantedThread() || rankOf(thread) != Guidance.HOPELESS)
                ? thread : null;
    }

    /** A thread that cannot be ranked until it has gone a little further. */
    private VmThread unplacedThread() {
        for (VmThread thread : run.scheduler.live) {
            boolean isUnplaced = thread.next.kind == EventKind.START || Targets.isAboutToArrive(thread)
                    || thread.next.site == thread.origin;
            if (isUnplaced && walker(thread).steps < FAIR_SHARE && thread.readiness() == VmThread.Readiness.READY) {
                return thread;
            }
        }
        return null;
    }

    private boolean takesDetour() {
        if (sampling != null && random.nextInt(Math.max(run.test.expectedSteps, 1)) < run.test.depth) {
            onDetour = run.scheduler.live.get(random.nextInt(run.scheduler.live.size()));
            detourLeft = 1 + random.nextInt(1 << random.nextInt(6));
        }
        boolean goesOn = detourLeft > 0 && onDetour.readiness() != VmThread.Readiness.BLOCKED;
        detourLeft = goesOn ? detourLeft - 1 : 0;
        return goesOn;
    }

    /** Null once the legs are over, or if no thread can go on. */
    private VmThread pursue() {
        if (inside != null && rankOf(inside) != Guidance.AT_GOAL) {
            endRound(inside);
        }
        VmThread unplaced = unplacedThread();
        while (unplaced == null && !isOver()) {
            VmThread best = stepsInRound < guidance.patience ? bestCandidate() : null;
            if (best == null) {
                endLeg();
            } else if (!mayWalk(best) || rankOf(best) != Guidance.AT_GOAL || !reachGoal(best)) {
                VmThread mover = takesDetour() ? onDetour : moverFor(best);
                return mover != null ? mover : best(thread -> thread.readiness() == VmThread.Readiness.BLOCKED ? null
                        : standingOf(thread, thread.readiness() == VmThread.Readiness.READY, 0));
            }
        }
        return unplaced;
    }
}
