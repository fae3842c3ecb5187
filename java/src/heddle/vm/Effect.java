package heddle.vm;

import heddle.wire.Access;
import heddle.wire.Event;
import heddle.wire.EventKind;
import heddle.wire.MemoryOrder;
import java.util.List;
import java.util.function.Consumer;

/**
 * One operation of the running thread, as data: what it accesses and how, what it acquires and releases, and when
 * it is enabled. Every monitor, latch, permit, thread, volatile and atomic operation builds one and hands it to
 * {@link Performer#perform}. The operation itself only changes the state of its own object afterwards.
 *
 * <p>An operation that has to wait is executed again once its thread has been chosen, and then builds its effect
 * anew. So an effect may be worked out from the present state. Only its {@link Condition} outlives that state.
 */
final class Effect {
    /** Says whether a pending step can be taken now, and brings that step up to date. */
    interface Condition {
        Readiness check(Event step);
    }

    /** What becomes of a race on the slot. A benign race is explored, but is no finding. */
    enum OnRace { REPORT, EXPLORE, IGNORE }

    /** Null for an operation that is no step. Once the effect has been performed, it is the step as taken. */
    Event step;
    /** Null if the step is always enabled. */
    Condition condition;
    /** The step can end when {@link VmThread#deadline} has come, and under {@code --sleeps order} no sooner. */
    boolean hasDeadline;
    /** Completes the description after the step, where that depends on the step's choice or on a branch. */
    Consumer<Effect> completion;

    /** The slot that is accessed, if {@code object} is not null. */
    Obj object;
    int slot;
    char type;
    MemoryOrder order;
    /** As the code has it. A plain access can be taken with a stronger {@link #order}, and still race. */
    boolean isAtomic;
    OnRace onRace;
    boolean readsSlot;
    boolean writesSlot;
    long storedValue;
    Object storedRef;
    /** Null unless the access is one. */
    Memory.CompareAndSet comparison;
    /** What the access reads or replaces, from its step on. */
    long foundValue;
    Object foundRef;

    /** For a step on a cell: its history, the write that it reads or replaces, and its own write or null. */
    History history;
    History.Write source;
    History.Write written;

    /** The lock, queue, latch or permit that is accessed, or null. */
    SyncObject syncObject;
    boolean readsState;
    int holdsGained;

    Clock acquired;
    Clock released;
    /** The virtual time before which the operation cannot end. */
    long earliestTime;
    List<VmThread> woken;
    /** The operation cannot be part of an idle iteration of a loop. */
    boolean isProgress;

    private Effect(Event step) {
        this.step = step;
    }

    static Effect withoutStep() {
        return new Effect(null);
    }

    static Effect of(Event step) {
        return new Effect(step);
    }

    /** A step whose footprint is a synchronisation object. */
    static Effect of(EventKind kind, Access access, SyncObject target) {
        return of(new Event(kind, access, target.address, 1)).on(target);
    }

    /** A step that writes a pseudo-object. */
    static Effect of(EventKind kind, PseudoObject target) {
        return of(new Event(kind, Access.WRITE, target.address(), 1));
    }

    Effect enabledWhen(Condition test) {
        condition = test;
        return this;
    }

    /**
     * Tells the search how the step orders memory, which rules out stale reads. That is what the JDK's code does, and
     * so can be more than the clocks acquire and release, which is what its documentation promises.
     */
    Effect ordered(MemoryOrder stepOrder) {
        order = stepOrder;
        step.order = stepOrder;
        return this;
    }

    Effect withDeadline() {
        hasDeadline = true;
        return this;
    }

    Effect completedBy(Consumer<Effect> rest) {
        completion = rest;
        return this;
    }

    /** Names the slot, which is neither read nor written yet. */
    Effect onSlot(Obj holder, int index, char slotType, MemoryOrder slotOrder, OnRace treatment) {
        object = holder;
        slot = index;
        type = slotType;
        order = slotOrder;
        isAtomic = slotOrder != MemoryOrder.PLAIN;
        onRace = treatment;
        readsSlot = false;
        writesSlot = false;
        return this;
    }

    Effect readsSlot() {
        readsSlot = true;
        return this;
    }

    Effect writesSlot(long value, Object ref) {
        writesSlot = true;
        storedValue = value;
        storedRef = ref;
        return this;
    }

    Effect on(SyncObject target) {
        syncObject = target;
        return this;
    }

    /** The operation's result depends on the state of its synchronisation object, which it leaves as it is. */
    Effect readsState() {
        readsState = true;
        return this;
    }

    /** A negative count lets go of the lock. */
    Effect gainsHolds(int count) {
        holdsGained = count;
        return this;
    }

    Effect acquires(Clock clock) {
        acquired = clock;
        return this;
    }

    Effect releases(Clock clock) {
        released = clock;
        return this;
    }

    Effect waitsUntil(long time) {
        earliestTime = time;
        return this;
    }

    /** Takes these threads out of their queues, and releases to each. */
    Effect wakes(List<VmThread> waiters) {
        woken = waiters;
        return this;
    }

    Effect makesProgress() {
        isProgress = true;
        return this;
    }
}
