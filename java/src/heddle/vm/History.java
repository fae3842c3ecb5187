package heddle.vm;

import heddle.wire.Event;
import java.util.ArrayList;
import java.util.List;

/**
 * The writes of one slot, in modification order, so that a read can take one that is not the last. The slot itself
 * holds the last.
 *
 * <p>A write that is no step has no entry. It happens after all accesses that are in the history and before all later
 * ones, or else it races and becomes a step. So it only changes the value of the last entry.
 */
final class History {
    /** One store, or the value that the slot had before its first step. */
    static final class Write {
        long value;
        Object ref;
        int step = Event.NONE;
        /** The {@link VmThread#index} of the thread that wrote. */
        int thread;
        int epoch = VmThread.NO_EPOCH;
        long time;
        /** It read the write before it, and nothing may come between the two. */
        boolean isUpdate;
        /** What a read that acquires learns. */
        final Clock released = new Clock();

        boolean happensBefore(Clock clock) {
            return epoch <= clock.at(thread);
        }
    }

    final Obj object;
    final int slot;
    final char type;
    boolean hasIdleStore;
    private boolean hasUnorderedWrites;
    private final List<Write> writes = new ArrayList<>();
    /** The writes that could be last in another run with the same reads-from. */
    private final List<Write> couldBeLast = new ArrayList<>();
    /** Each thread's epoch at its last write. */
    private final Clock written = new Clock();
    /** For each thread, how many writes there were when it last looked which is the last. */
    private final Clock looked = new Clock();

    History(Obj object, int slot, char type) {
        this.object = object;
        this.slot = slot;
        this.type = type;
        writes.add(new Write());
    }

    /** Null unless a step has been taken on the slot. */
    static History of(Obj object, int slot) {
        return object.histories == null ? null : object.histories[slot];
    }

    long address() {
        return object.addressOf(slot);
    }

    int size() {
        return writes.size();
    }

    /** The write that a step reads or replaces if it misses so many. */
    Write behind(int missed) {
        Write write = writes.get(writes.size() - 1 - missed);
        if (missed == 0) {
            write.value = object.values[slot];
            write.ref = object.refs[slot];
        }
        return write;
    }

    /** Whether a new write can go before the last {@code missed} ones. */
    boolean hasRoomBefore(int missed) {
        return missed == 0 || !behind(missed - 1).isUpdate;
    }

    /** Puts a write before the last {@code missed} ones. The clock is that of its thread. */
    void add(Write added, int missed, Clock clock) {
        Write previous = behind(missed);
        couldBeLast.removeIf(write -> write.happensBefore(clock) || added.isUpdate && write == previous);
        couldBeLast.add(added);
        writes.add(writes.size() - missed, added);
        hasUnorderedWrites |= !clock.covers(written);
        written.raise(added.thread, added.epoch);
    }

    /** Whether the thread has yet to take a step that says which of several writes came last. */
    boolean isContestedFor(VmThread thread) {
        return isContested() && looked.at(thread.index) != writes.size();
    }

    boolean isContested() {
        return couldBeLast.size() > 1;
    }

    void noteLook(VmThread thread) {
        looked.raise(thread.index, writes.size());
    }

    /** Whether a store changes nothing depends on the write before it, which the search by reads-from leaves open. */
    boolean needsOrder() {
        return hasIdleStore && hasUnorderedWrites;
    }
}
