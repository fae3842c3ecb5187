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
 */
public final class Memory {
    /** A read-modify-write. */
    public sealed interface Update {}

    /** Combines what it finds with an operand, or for a null {@code op}, replaces it. */
    public record Modify(Op op, long operand, Object operandRef) implements Update {}

    /** Stores a value if it finds the expected one. */
    public record CompareAndSet(long expected, Object expectedRef, long value, Object ref) implements Update {}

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
        return !run.scheduler.isAlone()
                && run.test.watched().overlaps(object.addressOf(from), object.addressOf(from + count));
    }

    /** Leaves the contents in {@link #value} and {@link #ref}. Returns false if the thread has to wait. */
    public boolean read(Obj object, int slot, char type, MemoryOrder order, boolean isBenign) {
        boolean isConstant = object.isFrozen && isBenign && order == MemoryOrder.PLAIN;
        if (run.scheduler.isAlone() || isConstant) {
            load(object, slot);
            return true;
        }
        Effect effect = access(EventKind.READ, object, slot, type, order, isBenign).readsSlot();
        if (!run.perform(effect)) {
            return false;
        }
        load(object, slot);
        if (effect.step != null) {
            recordRead(effect);
        }
        return true;
    }

    /** Returns false if the thread has to wait. */
    public boolean write(Obj object, int slot, char type, MemoryOrder order, boolean isBenign, long number,
            Object reference) {
        if (!run.scheduler.isAlone() || run.current.log.isOpen()) {
            Effect effect = access(EventKind.WRITE, object, slot, type, order, isBenign).writesSlot(number, reference);
            if (!run.perform(effect)) {
                return false;
            }
            if (effect.step != null) {
                recordOldContents(effect);
                recordNewContents(effect);
            }
        }
        store(object, slot, number, reference);
        return true;
    }

    /** Leaves the old contents in {@link #value} and {@link #ref}. Returns whether it stored. It may have to wait. */
    public boolean update(Obj object, int slot, char type, MemoryOrder order, Update update) {
        Effect effect = Effect.of(stepOn(EventKind.UPDATE, object, slot, type, order))
                .onSlot(object, slot, type, order, Effect.OnRace.REPORT).readsSlot()
                .completedBy(taken -> decideUpdate(taken, update));
        if (update instanceof CompareAndSet comparison) {
            effect.step.expected = bitsOf(comparison.expected(), comparison.expectedRef(), type);
            effect.enabledWhen(step -> predict(step, object, slot, comparison));
        }
        if (!run.perform(effect) || !effect.writesSlot) {
            return false;
        }
        recordNewContents(effect);
        store(object, slot, effect.storedValue, effect.storedRef);
        return true;
    }

    public void fence(MemoryOrder order) {
        Effect effect = Effect.withoutStep();
        if (order.acquires()) {
            effect.acquires(run.current.nextAcquireFence);
        }
        if (order.releases()) {
            effect.releases(run.current.lastReleaseFence);
        }
        run.perform(effect);
    }

    /** Atomic operations cannot resolve a {@link Deferred} reference, since that would be a second step. */
    public void requireResolved() {
        if (ref instanceof Deferred) {
            throw NotFollowed.operation("an atomic operation on a reference that is an input");
        }
    }

    /** Changes a slot whose write has been performed. */
    void store(Obj object, int slot, long number, Object reference) {
        if (object.isPersistent) {
            run.machine.persistentHeap.beforeWrite(run, object);
        }
        object.values[slot] = number;
        object.refs[slot] = reference;
    }

    private void load(Obj object, int slot) {
        value = object.values[slot];
        ref = object.refs[slot];
    }

    private Effect access(EventKind kind, Obj object, int slot, char type, MemoryOrder order, boolean isBenign) {
        boolean isStep = !run.scheduler.isAlone() && (order != MemoryOrder.PLAIN || run.watches(object.addressOf(slot)));
        Effect effect = isStep ? Effect.of(stepOn(kind, object, slot, type, order)) : accessWithoutStep;
        return effect.onSlot(object, slot, type, order, isBenign ? Effect.OnRace.EXPLORE : Effect.OnRace.REPORT);
    }

    private static Event stepOn(EventKind kind, Obj object, int slot, char type, MemoryOrder order) {
        Access access = kind == EventKind.READ ? Access.READ : Access.WRITE;
        Event step = new Event(kind, access, object.addressOf(slot), sizeOf(type));
        step.order = order;
        return step;
    }

    /** Reads the slot, and adds to the effect what is then stored, if anything. */
    private void decideUpdate(Effect effect, Update update) {
        load(effect.object, effect.slot);
        recordRead(effect);
        requireResolved();
        Symbols symbols = run.symbols;
        int width = Byte.SIZE * sizeOf(effect.type);
        if (update instanceof CompareAndSet comparison) {
            boolean matches = effect.type == Field.REFERENCE ? symbols.isSame((Obj) ref, (Obj) comparison.expectedRef())
                    : symbols.check(Op.EQ, width, value, ref, comparison.expected(), comparison.expectedRef());
            if (matches) {
                effect.writesSlot(comparison.value(), comparison.ref());
            }
            return;
        }
        Modify change = (Modify) update;
        if (change.op() == null) {
            effect.writesSlot(change.operand(), change.operandRef());
        } else {
            effect.writesSlot(Arithmetic.evaluate(change.op(), width, value, change.operand()),
                    symbols.applyIfSymbolic(change.op(), width, value, ref, change.operand(), change.operandRef()));
        }
    }

    /**
     * Says in a pending compare-and-set whether it would succeed. One whose outcome depends on inputs counts as a
     * write either way, so that flipping its branch changes no conflict.
     */
    private Readiness predict(Event step, Obj object, int slot, CompareAndSet comparison) {
        Object held = object.refs[slot];
        Object expected = comparison.expectedRef();
        boolean comparesNumbers = held instanceof Expr || expected instanceof Expr;
        boolean succeeds = object.values[slot] == comparison.expected() && (comparesNumbers || held == expected);
        boolean dependsOnInputs = isSymbolic(held) || isSymbolic(expected) || run.test.semantics().freshReads();
        step.kind = succeeds ? EventKind.UPDATE : EventKind.READ;
        step.access = succeeds || dependsOnInputs ? Access.WRITE : Access.READ;
        step.markAttempt(succeeds);
        if (expected instanceof Expr) {
            step.flags |= Event.EXPECTS_SYMBOL;
        }
        return Readiness.ENABLED;
    }

    private static boolean isSymbolic(Object reference) {
        return reference instanceof Expr || reference instanceof Obj box && box.isSymbolicBox;
    }

    /** Under fresh reads, it also replaces the expression of the value that was read. */
    private void recordRead(Effect effect) {
        recordOldContents(effect);
        Event step = effect.step;
        if (run.test.semantics().freshReads() && step.id != Event.NONE) {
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
        Object held = effect.object.refs[effect.slot];
        step.before = bitsOf(effect.object.values[effect.slot], held, effect.type);
        step.after = step.before;
        step.expression = held instanceof Expr expr ? expr : null;
    }

    private static void recordNewContents(Effect effect) {
        effect.step.after = bitsOf(effect.storedValue, effect.storedRef, effect.type);
        effect.step.stored = effect.storedRef instanceof Expr expr ? expr : null;
    }
}
