package heddle.vm;

import heddle.program.Field;
import heddle.program.NotFollowed;
import heddle.wire.Access;
import heddle.wire.Event;
import heddle.wire.EventKind;
import heddle.wire.Expr;
import heddle.wire.MemoryOrder;
import heddle.wire.Op;

/** Reads and writes slots for the running thread: as steps where they must be, and always checked for races. */
public final class Memory {
    /** How a read-modify-write combines what it finds with its operand. */
    public record Update(Op op, long value, Object ref, boolean compares, long expected, Object expectedRef) {}

    /** What the last read found. */
    public long value;
    public Object ref;
    private final Run run;
    private final Races races;

    Memory(Run run) {
        this.run = run;
        races = new Races(run);
    }

    private static int sizeOf(char type) {
        return type == 'L' || Field.slotsOf(type) == 2 ? Long.BYTES : Integer.BYTES;
    }

    /** A slot's contents as an event shows them. */
    private static long bitsOf(long number, Object reference, char type) {
        return reference instanceof Obj object ? object.address
                : sizeOf(type) == Long.BYTES ? number : number & 0xffff_ffffL;
    }

    /** Whether plain accesses to these slots must be made one by one. */
    public boolean needsSteps(Obj object, int from, int count) {
        return !run.scheduler.isAlone() && run.test.watchesAny(object.addressOf(from), object.addressOf(from + count));
    }

    /** Returns false if the thread has to wait. A quiet access is never reported as a race. */
    public boolean read(Obj object, int slot, char type, MemoryOrder order, boolean isQuiet) {
        VmThread self = run.current;
        Event step = null;
        if (!run.scheduler.isAlone() && !(object.isFrozen && isQuiet && order == MemoryOrder.PLAIN)) {
            if (order != MemoryOrder.PLAIN || run.test.watches(object.addressOf(slot))) {
                step = run.scheduler.take(stepOn(object, slot, type, EventKind.READ, order), null);
                if (step == null) {
                    return false;
                }
            }
            synchronize(object, slot, type, order, false, isQuiet);
            if (self.journal.isOpen) {
                self.journal.read(self, object, slot);
            }
        }
        found(object, slot, type, step);
        return true;
    }

    /** Returns false if the thread has to wait. */
    public boolean write(Obj object, int slot, char type, MemoryOrder order, boolean isQuiet, long number,
            Object reference) {
        Event step = null;
        if (!run.scheduler.isAlone()) {
            if (order != MemoryOrder.PLAIN || run.test.watches(object.addressOf(slot))) {
                step = run.scheduler.take(stepOn(object, slot, type, EventKind.WRITE, order), null);
                if (step == null) {
                    return false;
                }
                describeOld(step, object, slot, type);
            }
            synchronize(object, slot, type, order, true, isQuiet);
        }
        store(object, slot, type, step, number, reference);
        return true;
    }

    /** Leaves the old contents in {@link #value} and {@link #ref}. Returns whether it stored. It may have to wait. */
    public boolean update(Obj object, int slot, char type, MemoryOrder order, Update update) {
        Event wanted = stepOn(object, slot, type, EventKind.UPDATE, order);
        wanted.expected = bitsOf(update.expected(), update.expectedRef(), type);
        Event step = run.scheduler.take(wanted, !update.compares() ? null : next -> foresee(next, object, slot, update));
        if (step == null) {
            return false;
        }
        found(object, slot, type, step);
        if (ref instanceof Deferred) {
            throw new NotFollowed("heddle cannot follow an atomic operation on a reference that is an input");
        }
        int width = Byte.SIZE * sizeOf(type);
        boolean stores = !update.compares() || (type == 'L' ? run.symbols.isSame((Obj) ref, (Obj) update.expectedRef())
                : run.symbols.check(Op.EQ, width, value, ref, update.expected(), update.expectedRef()));
        if (!run.scheduler.isAlone()) {
            acquire(races.cellOf(object, slot), order.acquires());
            synchronize(object, slot, type, order, stores, false);
        }
        if (!stores) {
            run.current.journal.read(run.current, object, slot);
        } else if (update.op() == null) {
            store(object, slot, type, step, update.value(), update.ref());
        } else {
            Expr sum = ref == null && update.ref() == null ? null : run.symbols.apply(update.op(),
                    run.symbols.of(value, ref, width), run.symbols.of(update.value(), update.ref(), width));
            store(object, slot, type, step, Arithmetic.evaluate(update.op(), width, value, update.value()), sum);
        }
        return stores;
    }

    public void fence(MemoryOrder order) {
        VmThread self = run.current;
        if (order.acquires()) {
            self.clock.join(self.unfenced);
        }
        if (order.releases()) {
            run.sync.releaseInto(self.fenced);
        }
    }

    /** One whose outcome depends on inputs counts as a write either way, so that flipping it changes no conflict. */
    private VmThread.Readiness foresee(Event step, Obj object, int slot, Update update) {
        Object held = object.refs[slot];
        boolean isSymbolic = isSymbolic(held) || isSymbolic(update.expectedRef());
        boolean succeeds = object.values[slot] == update.expected()
                && (held instanceof Expr || update.expectedRef() instanceof Expr || held == update.expectedRef());
        step.kind = succeeds ? EventKind.UPDATE : EventKind.READ;
        step.access = succeeds || isSymbolic || run.test.freshReads ? Access.WRITE : Access.READ;
        step.flags = Event.ATTEMPT | (succeeds ? 0 : Event.FAILED)
                | (update.expectedRef() instanceof Expr ? Event.EXPECTS_SYMBOL : 0);
        return VmThread.Readiness.READY;
    }

    private static boolean isSymbolic(Object reference) {
        return reference instanceof Expr || reference instanceof Obj box && box.isSymbolicBox;
    }

    private static Event stepOn(Obj object, int slot, char type, EventKind kind, MemoryOrder order) {
        Event step = new Event(kind, kind == EventKind.READ ? Access.READ : Access.WRITE, object.addressOf(slot),
                sizeOf(type));
        step.order = order;
        return step;
    }

    private static void describeOld(Event step, Obj object, int slot, char type) {
        step.before = bitsOf(object.values[slot], object.refs[slot], type);
        step.after = step.before;
        step.expression = object.refs[slot] instanceof Expr expr ? expr : null;
    }

    private void found(Obj object, int slot, char type, Event step) {
        value = object.values[slot];
        ref = object.refs[slot];
        if (step == null) {
            return;
        }
        describeOld(step, object, slot, type);
        if (run.test.freshReads && step.id != Event.NONE) {
            step.symbol = run.inputs.sharedRead(step);
            if (type == 'L') {
                run.symbols.pin(step.symbol);
            } else {
                ref = step.symbol;
            }
        }
    }

    /** Writes with no step and no check for races. */
    void store(Obj object, int slot, char type, Event step, long number, Object reference) {
        VmThread self = run.current;
        if (self.journal.isOpen) {
            self.journal.write(self, object, slot, number, reference);
        }
        if (object.maker != null) {
            run.machine.beforeWrite(run, object);
        }
        object.values[slot] = number;
        object.refs[slot] = reference;
        if (step != null) {
            step.after = bitsOf(number, reference, type);
            step.stored = reference instanceof Expr expr ? expr : null;
        }
    }

    private void synchronize(Obj object, int slot, char type, MemoryOrder order, boolean writes, boolean isQuiet) {
        Races.Cell cell = races.cellOf(object, slot);
        boolean isAtomic = order != MemoryOrder.PLAIN;
        if (isAtomic && !writes) {
            acquire(cell, order.acquires());
        }
        races.check(cell, object.addressOf(slot), sizeOf(type), writes, isAtomic, isQuiet);
        if (!writes && !isAtomic && isQuiet) {
            // java.util.concurrent reads plainly, after a fence, what it published atomically.
            acquire(cell, true);
        } else if (writes && isAtomic) {
            releaseInto(cell, order.releases());
        }
    }

    private void acquire(Races.Cell cell, boolean atOnce) {
        if (cell.released != null) {
            (atOnce ? run.current.clock : run.current.unfenced).join(cell.released);
        }
    }

    private void releaseInto(Races.Cell cell, boolean atOnce) {
        cell.released = cell.released != null ? cell.released : new Clock();
        if (atOnce) {
            run.sync.releaseInto(cell.released);
        } else {
            cell.released.join(run.current.fenced);
        }
    }

    /** A volatile write whose step has been taken in another form. */
    void publish(Obj object, int slot, long number) {
        if (!run.scheduler.isAlone()) {
            releaseInto(races.cellOf(object, slot), true);
        }
        store(object, slot, 'I', null, number, null);
    }
}
