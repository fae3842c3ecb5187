package heddle.vm;

import heddle.program.Field;
import heddle.program.NotFollowed;
import heddle.wire.Access;
import heddle.wire.Event;
import heddle.wire.EventKind;
import heddle.wire.Expr;
import heddle.wire.MemoryOrder;
import heddle.wire.Op;

/**
 * Reads and writes slots for the running thread. An access is a step if it is atomic or its slot is watched, unless
 * the thread is alone. A benign access is never reported as a race.
 *
 * <p>A cell is <em>contested</em> if several of its writes could be the last. An access that is no step would see which
 * one is, so a step is added before it, with which the search can try each.
 */
public final class Memory {
    /** A read-modify-write. */
    public sealed interface Update {}

    /** Combines what it finds with an operand, or for a null {@code op}, replaces it. */
    public record Modify(Op op, long operand, Object operandRef) implements Update {}

    /** Stores a value if it finds the expected one. */
    public record CompareAndSet(long expected, Object expectedRef, long value, Object ref) implements Update {
        /** Under this run's inputs. */
        boolean finds(long heldValue, Object heldRef) {
            boolean comparesNumbers = heldRef instanceof Expr || expectedRef instanceof Expr;
            return heldValue == expected && (comparesNumbers || heldRef == expectedRef);
        }
    }

    /** What the last read found. */
    public long value;
    public Object ref;
    private final Run run;
    /** Most accesses are no step. They share one effect, which saves allocating one for each. */
    private final Effect accessWithoutStep = Effect.withoutStep();

    Memory(Run run) {
        this.run = run;
    }

    /** The bytes of a slot's footprint. */
    static int sizeOf(char type) {
        return type == Field.REFERENCE || Field.isWide(type) ? Long.BYTES : Integer.BYTES;
    }

    /** A slot's contents as an event shows them. */
    private static long bitsOf(long number, Object reference, char type) {
        if (reference instanceof Obj object) {
            return object.address;
        }
        return sizeOf(type) == Long.BYTES ? number : Integer.toUnsignedLong((int) number);
    }

    /** Whether plain accesses to these slots must be made one by one. */
    public boolean needsSteps(Obj object, int from, int count) {
        if (run.cacheCalls.hides(object)) {
            return false;
        }
        for (int slot = from; object.histories != null && slot < from + count; slot++) {
            if (isContested(object, slot)) {
                return true;
            }
        }
        return !run.scheduler.isAlone()
                && run.test.watched().overlaps(object.addressOf(from), object.addressOf(from + count));
    }

    /** Whether {@link #read} would do nothing but give what the slot holds. */
    boolean isAtHand(Obj object, int slot) {
        boolean isUnnoticed = run.scheduler.isAlone() && object.histories == null || run.cacheCalls.hides(object);
        return isUnnoticed && !run.mustBePure && !(object.refs[slot] instanceof Deferred);
    }

    /** Leaves the contents in {@link #value} and {@link #ref}. Returns false if the thread has to wait. */
    public boolean read(Obj object, int slot, char type, MemoryOrder order, boolean isBenign) {
        Purity.require(run, !run.mustBePure || Purity.allowsRead(run, object));
        boolean isHidden = run.cacheCalls.hides(object);
        if (object.histories != null && !isHidden && !settleBefore(EventKind.READ, object, slot, order)) {
            return false;
        }
        // A cache keeps the program's names, and may read them in any thread.
        boolean isKey = run.current.frame.isHidden && !object.isProgramsArray;
        boolean isConstant = (object.isFrozen || isKey) && isBenign && order == MemoryOrder.PLAIN;
        if (run.scheduler.isAlone() || isHidden || isConstant) {
            value = object.values[slot];
            ref = object.refs[slot];
            return true;
        }
        return performRead(access(EventKind.READ, object, slot, type, order, isBenign));
    }

    /** Returns false if the thread has to wait. */
    public boolean write(Obj object, int slot, char type, MemoryOrder order, boolean isBenign, long number,
            Object reference) {
        if (run.cacheCalls.hides(object)) {
            store(object, slot, number, reference);
            return true;
        }
        if (object.histories != null && !settleBefore(EventKind.WRITE, object, slot, order)) {
            return false;
        }
        if (run.scheduler.isAlone() && !run.current.log.isOpen()) {
            store(object, slot, number, reference);
            return true;
        }
        return performWrite(access(EventKind.WRITE, object, slot, type, order, isBenign).writesSlot(number, reference));
    }

    /** Leaves the old contents in {@link #value} and {@link #ref}. Returns whether it stored. It may have to wait. */
    public boolean update(Obj object, int slot, char type, MemoryOrder order, Update update) {
        Purity.require(run, object.maker == run || object == run.ownStatics);
        if (object.histories != null && !run.cacheCalls.hides(object)
                && !settleBefore(EventKind.READ, object, slot, order)) {
            return false;
        }
        Effect effect = accessByStep(EventKind.UPDATE, object, slot, type, order, false).readsSlot()
                .completedBy(taken -> decideUpdate(taken, update));
        if (update instanceof CompareAndSet comparison) {
            effect.comparison = comparison;
            effect.step.expected = bitsOf(comparison.expected(), comparison.expectedRef(), type);
            effect.step.failureOrder = effect.order.onFailure();
            effect.enabledWhen(step -> predict(step, object, slot, comparison));
        }
        if (!run.perform(effect) || !effect.writesSlot) {
            return false;
        }
        storeIfLast(effect);
        return true;
    }

    /** It may have to wait. */
    public void fence(MemoryOrder order) {
        boolean isStep = run.test.semantics().hasWeakMemory() && !run.scheduler.isAlone();
        Effect effect = isStep ? Effect.of(new Event(EventKind.FENCE)).ordered(order) : Effect.withoutStep();
        if (order.acquires()) {
            effect.acquires(run.current.nextAcquireFence);
        }
        if (order.releases()) {
            effect.releases(run.current.lastReleaseFence);
        }
        if (run.perform(effect) && isStep && order == MemoryOrder.SEQ_CST) {
            run.scheduler.policy.onFullFence();
        }
    }

    /** As {@link #read}. */
    public void readInterruptFlag(Obj thread) {
        performRead(accessToFlag(EventKind.READ, thread));
    }

    /** It may have to wait. */
    public void writeInterruptFlag(Obj thread, long isInterrupted) {
        performWrite(accessToFlag(EventKind.WRITE, thread).writesSlot(isInterrupted, null));
    }

    /** For a lone thread that is about to look at all memory. Returns false if it has to wait. */
    boolean settleAll() {
        for (History history = run.cells.firstContested(); history != null; history = run.cells.firstContested()) {
            if (!settle(EventKind.READ, history)) {
                return false;
            }
        }
        return true;
    }

    /** Atomic operations cannot resolve a {@link Deferred} reference, since that would be a second step. */
    public void requireResolved() {
        if (ref instanceof Deferred) {
            throw NotFollowed.operation("an atomic operation on a reference that is an input");
        }
    }

    /** Changes a slot whose write has been performed. */
    void store(Obj object, int slot, long number, Object reference) {
        if (object.maker != run) {
            run.machine.persistentHeap.beforeWrite(run, object);
        }
        if (run.waits.timedLoops.areWatched()) {
            run.waits.timedLoops.noteStore(object, slot, number, reference);
        }
        object.values[slot] = number;
        object.refs[slot] = reference;
    }

    private boolean performRead(Effect effect) {
        if (!run.perform(effect.readsSlot())) {
            return false;
        }
        takeFound(effect);
        return true;
    }

    private boolean performWrite(Effect effect) {
        if (!run.perform(effect)) {
            return false;
        }
        if (effect.step != null) {
            recordOldContents(effect);
            recordNewContents(effect);
        }
        storeIfLast(effect);
        return true;
    }

    private void storeIfLast(Effect effect) {
        if (effect.step == null || effect.step.missed == 0) {
            store(effect.object, effect.slot, effect.storedValue, effect.storedRef);
        }
    }

    private boolean isStep(Obj object, int slot, MemoryOrder order) {
        return !run.scheduler.isAlone() && (order != MemoryOrder.PLAIN || run.watches(object.addressOf(slot)));
    }

    private Effect access(EventKind kind, Obj object, int slot, char type, MemoryOrder order, boolean isBenign) {
        if (isStep(object, slot, order)) {
            return accessByStep(kind, object, slot, type, order, isBenign);
        }
        return accessWithoutStep.onSlot(object, slot, type, order, treatmentOf(isBenign));
    }

    private Effect accessByStep(EventKind kind, Obj object, int slot, char type, MemoryOrder order, boolean isBenign) {
        Effect effect = Effect.of(stepOn(kind, object, slot, type)).onSlot(object, slot, type, order, treatmentOf(isBenign));
        if (run.cacheCalls.hides(object)) {
            return effect;
        }
        effect.ordered(Publications.orderOfStep(run, effect, TrustedCode.orderOfStep(run, order, isBenign)));
        effect.step.successOrder = effect.order;
        run.cells.claim(effect);
        return effect;
    }

    /** Until the flag is watched, only its own thread uses it. It is no cell, since waits look at it too. */
    private Effect accessToFlag(EventKind kind, Obj thread) {
        int slot = VmThread.interruptFlagOf(thread);
        if (!isStep(thread, slot, MemoryOrder.PLAIN)) {
            return accessWithoutStep.onSlot(thread, slot, 'I', MemoryOrder.PLAIN, Effect.OnRace.EXPLORE);
        }
        return Effect.of(stepOn(kind, thread, slot, 'I'))
                .onSlot(thread, slot, 'I', MemoryOrder.SEQ_CST, Effect.OnRace.EXPLORE).ordered(MemoryOrder.SEQ_CST);
    }

    private static Effect.OnRace treatmentOf(boolean isBenign) {
        return isBenign ? Effect.OnRace.EXPLORE : Effect.OnRace.REPORT;
    }

    private static Event stepOn(EventKind kind, Obj object, int slot, char type) {
        Access access = kind == EventKind.READ ? Access.READ : Access.WRITE;
        return new Event(kind, access, object.addressOf(slot), sizeOf(type));
    }

    private boolean isContested(Obj object, int slot) {
        History history = object.histories[slot];
        return history != null && history.isContestedFor(run.current);
    }

    /** Adds a step before an access that is none, if its cell is contested. Returns false if the thread has to wait. */
    private boolean settleBefore(EventKind kind, Obj object, int slot, MemoryOrder order) {
        // A write that races can end the contest while the added step is pending.
        Event granted = run.current.granted;
        boolean isDue = granted != null ? granted.has(Event.CHECK)
                : isContested(object, slot) && !isStep(object, slot, order);
        return !isDue || settle(kind, object.histories[slot]);
    }

    /** The access itself comes next. It is checked for races then, and gives a write its value. */
    private boolean settle(EventKind kind, History history) {
        Obj object = history.object;
        int slot = history.slot;
        Effect effect = Effect.of(stepOn(kind, object, slot, history.type))
                .onSlot(object, slot, history.type, MemoryOrder.PLAIN, Effect.OnRace.IGNORE).makesProgress();
        effect.step.flags = Event.ON_CELL | Event.CHECK;
        if (kind == EventKind.WRITE) {
            effect.writesSlot(object.values[slot], object.refs[slot]);
        }
        if (!run.perform(effect)) {
            return false;
        }
        recordOldContents(effect);
        history.noteLook(run.current);
        return true;
    }

    /** Reads the slot, and adds to the effect what is then stored, if anything. */
    private void decideUpdate(Effect effect, Update update) {
        takeFound(effect);
        requireResolved();
        if (update instanceof CompareAndSet comparison) {
            compare(effect, comparison);
        } else {
            modify(effect, (Modify) update);
        }
        if (effect.writesSlot) {
            recordNewContents(effect);
        }
    }

    private void modify(Effect effect, Modify change) {
        int width = Byte.SIZE * sizeOf(effect.type);
        if (change.op() == null) {
            effect.writesSlot(change.operand(), change.operandRef());
        } else {
            effect.writesSlot(Arithmetic.evaluate(change.op(), width, value, change.operand()),
                    run.symbols.applyIfSymbolic(change.op(), width, value, ref, change.operand(), change.operandRef()));
        }
    }

    private void compare(Effect effect, CompareAndSet comparison) {
        int width = Byte.SIZE * sizeOf(effect.type);
        int events = run.trace.events.size();
        boolean matches = effect.type == Field.REFERENCE ? run.symbols.isSame((Obj) ref, (Obj) comparison.expectedRef())
                : run.symbols.check(Op.EQ, width, value, ref, comparison.expected(), comparison.expectedRef());
        if (matches) {
            effect.writesSlot(comparison.value(), comparison.ref());
        } else {
            effect.ordered(effect.order.onFailure());
        }
        if (effect.history != null) {
            boolean isDecided = run.trace.events.size() != events;
            setOutcome(effect.step, matches, isDecided, comparison);
            effect.step.flags |= isDecided ? Event.DECIDES : 0;
        }
    }

    /** Says in a pending compare-and-set whether it would succeed on the slot's last write. */
    private Readiness predict(Event step, Obj object, int slot, CompareAndSet comparison) {
        Object held = object.refs[slot];
        boolean dependsOnInputs = isSymbolic(held) || isSymbolic(comparison.expectedRef())
                || run.test.semantics().freshReads();
        setOutcome(step, comparison.finds(object.values[slot], held), dependsOnInputs, comparison);
        return Readiness.ENABLED;
    }

    /** An outcome that depends on inputs counts as a write either way, so that flipping its branch changes no conflict. */
    private static void setOutcome(Event step, boolean succeeds, boolean dependsOnInputs, CompareAndSet comparison) {
        step.kind = succeeds ? EventKind.UPDATE : EventKind.READ;
        step.access = succeeds || dependsOnInputs ? Access.WRITE : Access.READ;
        step.markAttempt(succeeds);
        // The search foretells an outcome on a cell by addresses, and two boxes can be one object under other inputs.
        boolean comparesBoxes = step.has(Event.ON_CELL) && comparison.expectedRef() instanceof Obj expected
                && Symbols.mayBeCachedBox(expected);
        if (comparison.expectedRef() instanceof Expr || comparesBoxes) {
            step.flags |= Event.EXPECTS_SYMBOL;
        }
    }

    private static boolean isSymbolic(Object reference) {
        return reference instanceof Expr || reference instanceof Obj box && box.isSymbolicBox;
    }

    private void takeFound(Effect effect) {
        value = effect.foundValue;
        ref = effect.foundRef;
        if (effect.step != null) {
            recordRead(effect);
        }
    }

    /** Under fresh reads, it also replaces the expression of the value that was read. */
    private void recordRead(Effect effect) {
        recordOldContents(effect);
        Event step = effect.step;
        if (run.test.semantics().freshReads() && step.id != Event.NONE) {
            Symbols.requireReal(ref);
            step.symbol = run.inputs.sharedRead(step);
            if (effect.type == Field.REFERENCE) {
                run.symbols.concretize(step.symbol);
            } else {
                ref = step.symbol;
            }
        }
    }

    private static void recordOldContents(Effect effect) {
        Event step = effect.step;
        step.before = bitsOf(effect.foundValue, effect.foundRef, effect.type);
        step.after = step.before;
        step.expression = effect.foundRef instanceof Expr expr ? expr : null;
    }

    private static void recordNewContents(Effect effect) {
        effect.step.after = bitsOf(effect.storedValue, effect.storedRef, effect.type);
        effect.step.stored = effect.storedRef instanceof Expr expr ? expr : null;
    }
}
