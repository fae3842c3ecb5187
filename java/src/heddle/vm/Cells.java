package heddle.vm;

import heddle.wire.AssumptionKind;
import heddle.wire.Event;
import heddle.wire.EventKind;
import heddle.wire.Gap;
import heddle.wire.GapKind;
import heddle.wire.MemoryOrder;
import heddle.wire.Outcome;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Steps on cells, which are the loads and stores of a search by reads-from. The rules are those of
 * src/runtime/schedule/cells.hpp, and a cell is always one slot.
 *
 * <p>Such a step may depend on no write but the one that it reads. Where a run shows otherwise, it asks for the slot to
 * be <em>ordered</em>. From the next run on, steps there read the last write, and conflict as all other steps do.
 */
final class Cells {
    private final Run run;
    private final List<History> histories = new ArrayList<>();
    private boolean hasWeakOrder;
    private boolean hasOrderedAtomic;

    Cells(Run run) {
        this.run = run;
    }

    /** Marks the step of a load or a store, if that is on a cell. */
    void claim(Effect effect) {
        if (!run.test.semantics().readsFrom() || run.scheduler.isAlone()) {
            return;
        }
        if (!run.watches(Addresses.ofOrder(effect.step.address))) {
            effect.step.flags |= Event.ON_CELL;
        } else if (effect.order != MemoryOrder.PLAIN) {
            noteOrderedAtomic(effect.step);
        }
    }

    private void noteOrderedAtomic(Event step) {
        if (TrustedCode.requester(run).isJdkCode()) {
            // The search now takes the slot for the state of a lock, and the step for no full fence.
            step.successOrder = MemoryOrder.PLAIN;
            TrustedCode.listAssumption(run);
        } else if (!hasOrderedAtomic) {
            hasOrderedAtomic = true;
            admitMissingStaleReads();
        }
    }

    /** A thread that is not alone makes an access with this order. */
    void noteOrder(MemoryOrder order) {
        if (order.isWeak() && !hasWeakOrder) {
            hasWeakOrder = true;
            run.trace.addAssumption(run.test.semantics().hasWeakMemory() ? AssumptionKind.C11_MEMORY_MODEL
                    : AssumptionKind.SEQUENTIAL_CONSISTENCY);
            admitMissingStaleReads();
        }
    }

    private void admitMissingStaleReads() {
        if (run.test.semantics().hasWeakMemory() && hasWeakOrder && hasOrderedAtomic) {
            run.addGap(Gap.of(GapKind.STALE_READS_NOT_TRIED, "a loop stores to an atomic what it holds already"));
        }
    }

    /** The history of the cell that a thread's pending step is on. Null if there is none yet. */
    static History pendingOn(VmThread thread) {
        return thread.next.has(Event.ON_CELL) ? History.of(thread.nextEffect.object, thread.nextEffect.slot) : null;
    }

    /** Whether a thread's pending step is of a kind that can pass over writes. */
    boolean canMissAny(VmThread thread) {
        return run.test.semantics().hasWeakMemory() && thread.next.order != MemoryOrder.PLAIN && pendingOn(thread) != null
                && run.finalFields.areFollowed() && !run.lacksSteps();
    }

    /** Whether a thread's pending step can pass over so many writes. */
    boolean canMiss(VmThread thread, int missed) {
        if (missed == 0) {
            return true;
        }
        if (!canMissAny(thread) || Integer.compareUnsigned(missed, pendingOn(thread).size()) >= 0) {
            return false;
        }
        return thread.next.intent != EventKind.WRITE || pendingOn(thread).hasRoomBefore(missed);
    }

    /** Begins a step that has been granted, and gives it the write that it reads or replaces. */
    void enter(Effect effect) {
        Event step = effect.step;
        VmThread self = run.current;
        effect.history = historyOf(effect);
        effect.source = effect.history.behind(step.missed);
        step.source = effect.source.step;
        if (step.intent != EventKind.WRITE) {
            self.time = Math.max(self.time, effect.source.time);
        }
    }

    History historyOf(Effect effect) {
        Obj object = effect.object;
        if (object.histories == null) {
            object.histories = new History[object.length()];
            run.machine.persistentHeap.touch(object);
        }
        if (object.histories[effect.slot] == null) {
            object.histories[effect.slot] = new History(object, effect.slot, effect.type);
            histories.add(object.histories[effect.slot]);
        }
        return object.histories[effect.slot];
    }

    /** Puts the step's write, if it has one, in the history. Ends the run if the step cannot be as the schedule says. */
    void leave(Effect effect) {
        VmThread self = run.current;
        int missed = effect.step.missed;
        if (effect.writesSlot && !effect.history.hasRoomBefore(missed)) {
            throw run.end(Outcome.DIVERGED);
        }
        if (!run.finalFields.allowMissing(self, effect.history, missed)) {
            throw run.end(Outcome.DISCARDED);
        }
        if (effect.writesSlot) {
            effect.written = writeOf(effect, self);
            effect.history.add(effect.written, missed, self.clock);
            orderIfNeeded(effect.history);
        }
        run.scheduler.policy.onCell(effect);
    }

    private static History.Write writeOf(Effect effect, VmThread self) {
        History.Write write = new History.Write();
        write.value = effect.storedValue;
        write.ref = effect.storedRef;
        write.step = effect.step.id;
        write.thread = self.index;
        write.epoch = self.clock.at(self.index);
        write.time = self.time;
        write.isUpdate = effect.readsSlot;
        if (write.isUpdate) {
            write.released.join(effect.source.released);
        }
        return write;
    }

    /** Of the cells that are contested for the running thread, the one with the lowest address; or null. */
    History firstContested() {
        return histories.stream().filter(history -> history.isContestedFor(run.current))
                .min(Comparator.comparingLong(History::address)).orElse(null);
    }

    /** A loop's iteration stored to the slot what that held. */
    void noteIdleStore(Obj object, int slot) {
        History history = History.of(object, slot);
        if (history != null) {
            history.hasIdleStore = true;
            orderIfNeeded(history);
        }
    }

    /** Time is about to pass. Whether a spinning thread would go on first must not depend on modification order. */
    void orderIfContested(Obj object, int slot) {
        History history = History.of(object, slot);
        if (history != null && history.isContested()) {
            askToOrder(history);
        }
    }

    private void askToOrder(History history) {
        run.trace.addRacing(Addresses.ofOrder(history.address()), Memory.sizeOf(history.type));
    }

    private void orderIfNeeded(History history) {
        if (history.needsOrder()) {
            askToOrder(history);
        }
    }

    /** The running thread's events from the position {@code first} on are an iteration that changed nothing. */
    void markIdleSince(int first) {
        List<Event> events = run.trace.events;
        for (Event event : events.subList(first, events.size())) {
            if (event.thread == run.current.id && event.has(Event.ON_CELL)) {
                event.flags |= Event.IDLE;
            }
        }
    }
}
