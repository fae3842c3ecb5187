package heddle.vm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjIntConsumer;

/**
 * What one thread has read and locked since the {@link SpinDetector} sampled a loop. Nested loops share the log.
 * Progress, which is anything that an idle iteration cannot do, empties and closes it.
 */
final class AccessLog {
    private sealed interface Entry {
        /** Whether doing the same again would now find something else. */
        boolean isStale();

        /** Whether it found what the same operation of an earlier iteration did. */
        boolean repeats(Entry earlier);
    }

    /** The value may have been stale when it was read. A store of what the slot held counts as a read of that. */
    private record SlotRead(Obj object, int slot, long value, Object ref, boolean isStore) implements Entry {
        @Override
        public boolean isStale() {
            return object.values[slot] != value || object.refs[slot] != ref;
        }

        @Override
        public boolean repeats(Entry earlier) {
            return earlier instanceof SlotRead other && value == other.value && ref == other.ref;
        }
    }

    private record StateRead(SyncObject object, long state) implements Entry {
        @Override
        public boolean isStale() {
            return object.state != state;
        }

        @Override
        public boolean repeats(Entry earlier) {
            return earlier instanceof StateRead other && state == other.state;
        }
    }

    private record HoldChange(SyncObject lock, int change) implements Entry {
        @Override
        public boolean isStale() {
            return false;
        }

        @Override
        public boolean repeats(Entry earlier) {
            return earlier instanceof HoldChange;
        }
    }

    private static final int CAPACITY = 4096;

    private final VmThread thread;
    private final List<Entry> entries = new ArrayList<>();
    private boolean isOpen;
    /** Changes with each progress, so that a position in the log can be told to be out of date. Never 0. */
    private long generation = 1;
    /** The thread's objects from this address on were allocated since the last sample, and do not count. */
    private long firstNewAddress;
    /** Where the iteration that was found idle starts. */
    private int idleStart;
    private int idleEnd;
    /** Under {@code --sleeps order}: how long the thread has slept in all, and in the idle iteration. */
    private long slept;
    private long period;

    AccessLog(VmThread thread) {
        this.thread = thread;
    }

    boolean isOpen() {
        return isOpen;
    }

    long generation() {
        return generation;
    }

    /** Starts to log an iteration, and returns its position in the log. */
    int open() {
        if (entries.size() > CAPACITY / 2) {
            noteProgress();
        }
        isOpen = true;
        firstNewAddress = thread.nextAddress;
        return entries.size();
    }

    void noteProgress() {
        if (isOpen) {
            isOpen = false;
            generation++;
            period = 0;
            entries.clear();
        }
    }

    void addRead(Effect effect) {
        if (!isNew(effect.object)) {
            add(new SlotRead(effect.object, effect.slot, effect.foundValue, effect.foundRef, !effect.readsSlot));
        }
    }

    /** Storing what is there already is idle for as long as that stays there. */
    void addWrite(Effect effect) {
        if (effect.foundValue == effect.storedValue && effect.foundRef == effect.storedRef) {
            addRead(effect);
        } else if (!isNew(effect.object)) {
            noteProgress();
        }
    }

    void addRead(SyncObject object) {
        add(new StateRead(object, object.state));
    }

    void addHolds(SyncObject lock, int change) {
        add(new HoldChange(lock, change));
    }

    /** The locks that the thread has taken since a position, or null unless it has let go of just those. */
    Set<SyncObject> balancedLocksSince(int start) {
        Map<SyncObject, Integer> holds = new HashMap<>();
        for (Entry entry : entries.subList(start, entries.size())) {
            if (entry instanceof HoldChange each) {
                int held = holds.merge(each.lock(), each.change(), Integer::sum);
                if (held < 0) {
                    return null;
                }
            }
        }
        return holds.values().stream().allMatch(count -> count == 0) ? holds.keySet() : null;
    }

    void forEachStoreSince(int start, ObjIntConsumer<Obj> visitSlot) {
        for (Entry entry : entries.subList(start, entries.size())) {
            if (entry instanceof SlotRead access && access.isStore()) {
                visitSlot.accept(access.object(), access.slot());
            }
        }
    }

    void forEachIdleSlot(ObjIntConsumer<Obj> visitSlot) {
        for (Entry entry : entries.subList(idleStart, entries.size())) {
            if (entry instanceof SlotRead access) {
                visitSlot.accept(access.object(), access.slot());
            }
        }
    }

    void markIdleSince(int start, long sleptAtStart) {
        idleStart = start;
        idleEnd = entries.size();
        period = slept - sleptAtStart;
    }

    long slept() {
        return slept;
    }

    long period() {
        return period;
    }

    /** Returns whether the sleep is idle: the thread repeats an idle iteration, and holds no lock that it took in it. */
    boolean beginSleep(long nanos) {
        slept += nanos;
        int repeated = entries.size() - idleEnd;
        if (period == 0 || repeated > idleEnd - idleStart || balancedLocksSince(idleEnd) == null) {
            return false;
        }
        for (int i = 0; i < repeated; i++) {
            if (!entries.get(idleEnd + i).repeats(entries.get(idleStart + i))) {
                return false;
            }
        }
        return true;
    }

    /** Whether the idle iteration would now read something new. */
    boolean isStale() {
        return entries.subList(idleStart, entries.size()).stream().anyMatch(Entry::isStale);
    }

    private boolean isNew(Obj object) {
        return object.address >= firstNewAddress && object.address < thread.nextAddress;
    }

    private void add(Entry entry) {
        if (entries.size() == CAPACITY) {
            noteProgress();
        } else {
            entries.add(entry);
        }
    }
}
