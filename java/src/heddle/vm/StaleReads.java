package heddle.vm;

import heddle.wire.EventKind;
import heddle.wire.MemoryOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * Draws how many writes a step on a cell passes over, by the rules of src/runtime/schedule/policies/stale_reads.cpp.
 *
 * <p>No step passes over a write that is known to be before it: by coherence, or by the order of volatile accesses and
 * full fences, which is taken to be the run's own. So RC11 allows each run that is drawn.
 */
final class StaleReads {
    /** How a run draws. A step is stale with so many chances in {@link #CHANCES}. */
    private enum Habit {
        NEVER(0), SELDOM(1), OFTEN(8), MOSTLY(14), AT_SOME_SITES(16);

        final int chances;

        Habit(int chances) {
            this.chances = chances;
        }
    }

    /** A thread that made a write or has read it, with the epoch at which it first did. */
    private static final class Observer {
        int thread;
        int epoch;
        int staleReads;
    }

    private record Visibility(List<Observer> observers, boolean isVolatile, int fencesBefore) {}

    /** A full fence, with the join of its clock and those of all earlier ones. */
    private record Fence(int thread, int epoch, Clock soFar) {}

    private static final int CHANCES = 16;
    private static final int MOST_MISSED = 8;
    private static final int SITES_PER_STALE_SITE = 4;
    private static final int STALE_LOADS_PER_STORE = 4;
    /** After so many reads of one outdated write, a thread takes the last, so that its loops end. */
    private static final int MOST_REPEATS = 3;
    private static final int NO_FENCE = -1;

    private final Run run;
    private final long seed;
    private final SplittableRandom random;
    private final Habit habit;
    private final Map<History.Write, Visibility> visibilities = new HashMap<>();
    private final List<Fence> fences = new ArrayList<>();

    StaleReads(Run run, long seed) {
        this.run = run;
        this.seed = seed;
        random = new SplittableRandom(Addresses.mix(~seed));
        habit = Habit.values()[random.nextInt(Habit.values().length)];
    }

    /** For the thread's pending step. */
    int draw(VmThread thread) {
        if (!run.cells.canMissAny(thread) || !isTempted(thread)) {
            return 0;
        }
        int oldest = limit(thread, MOST_MISSED);
        if (oldest == 0) {
            return 0;
        }
        int missed = random.nextBoolean() ? oldest : limit(thread, random.nextInt(oldest) + 1);
        Observer reader = observerOf(Cells.pendingOn(thread).behind(missed), thread);
        return reader != null && reader.staleReads >= MOST_REPEATS ? 0 : missed;
    }

    private boolean isTempted(VmThread thread) {
        boolean isAtOtherSite = habit == Habit.AT_SOME_SITES
                && Long.remainderUnsigned(Addresses.mix(seed + thread.next.site), SITES_PER_STALE_SITE) != 0;
        int outOf = thread.next.intent == EventKind.READ ? CHANCES : CHANCES * STALE_LOADS_PER_STORE;
        return !isAtOtherSite && random.nextInt(outOf) < habit.chances;
    }

    /** The most writes, up to {@code wanted}, that the thread's pending step may pass over. */
    int limit(VmThread thread, int wanted) {
        if (wanted == 0 || !run.cells.canMissAny(thread)) {
            return 0;
        }
        History history = Cells.pendingOn(thread);
        int horizon = horizonOf(thread);
        int allowed = 0;
        for (int missed = 1; missed <= wanted && missed < history.size(); missed++) {
            // Once time has passed, every thread sees the writes before that.
            boolean isOfEarlierPhase = history.behind(missed - 1).step < run.expiries.last;
            if (isOfEarlierPhase || isKnown(history.behind(missed - 1), thread, horizon)
                    || !run.finalFields.allowMissing(thread, history, missed)) {
                break;
            }
            if (history.hasRoomBefore(missed) || !wouldStore(thread, history.behind(missed))) {
                allowed = missed;
            }
        }
        return allowed;
    }

    private static boolean wouldStore(VmThread thread, History.Write found) {
        Memory.CompareAndSet comparison = thread.nextEffect.comparison;
        return thread.next.intent != EventKind.READ && (comparison == null || comparison.finds(found.value, found.ref));
    }

    /** The last fence that the thread's pending step is known to follow. */
    private int horizonOf(VmThread thread) {
        for (int number = fences.size() - 1; number >= 0; number--) {
            Fence fence = fences.get(number);
            if (thread.next.order == MemoryOrder.SEQ_CST || fence.epoch() <= thread.clock.at(fence.thread())) {
                return number;
            }
        }
        return NO_FENCE;
    }

    private boolean isKnown(History.Write write, VmThread thread, int horizon) {
        Visibility visibility = visibilities.get(write);
        if (visibility.isVolatile() && (thread.next.order == MemoryOrder.SEQ_CST || visibility.fencesBefore() <= horizon)) {
            return true;
        }
        for (Observer observer : visibility.observers()) {
            boolean isBeforeHorizon = horizon != NO_FENCE
                    && observer.epoch <= fences.get(horizon).soFar().at(observer.thread);
            if (isBeforeHorizon || observer.epoch <= thread.clock.at(observer.thread)) {
                return true;
            }
        }
        return false;
    }

    /** Call before the step releases. */
    void noteStep(Effect effect) {
        if (effect.step.intent != EventKind.WRITE) {
            Observer reader = observe(effect.source);
            reader.staleReads += effect.step.missed != 0 ? 1 : 0;
        }
        if (effect.written != null) {
            boolean isVolatile = effect.order == MemoryOrder.SEQ_CST;
            visibilities.put(effect.written, new Visibility(new ArrayList<>(), isVolatile, fences.size()));
            observe(effect.written);
        }
    }

    /** Call once the fence has released. */
    void noteFullFence() {
        VmThread self = run.current;
        Clock soFar = new Clock();
        soFar.join(self.lastReleaseFence);
        if (!fences.isEmpty()) {
            soFar.join(fences.get(fences.size() - 1).soFar());
        }
        fences.add(new Fence(self.index, self.lastReleaseFence.at(self.index), soFar));
    }

    private Observer observe(History.Write write) {
        VmThread self = run.current;
        Observer observer = observerOf(write, self);
        if (observer == null) {
            observer = new Observer();
            observer.thread = self.index;
            observer.epoch = self.clock.at(self.index);
            visibilityOf(write).observers().add(observer);
        }
        return observer;
    }

    /** Null unless the thread has made or read the write. */
    private Observer observerOf(History.Write write, VmThread thread) {
        for (Observer observer : visibilityOf(write).observers()) {
            if (observer.thread == thread.index) {
                return observer;
            }
        }
        return null;
    }

    /** A cell's first value gets its record here. */
    private Visibility visibilityOf(History.Write write) {
        return visibilities.computeIfAbsent(write, first -> new Visibility(new ArrayList<>(), false, 0));
    }
}
