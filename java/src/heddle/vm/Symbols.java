package heddle.vm;

import heddle.wire.Event;
import heddle.wire.EventKind;
import heddle.wire.Expr;
import heddle.wire.Op;

/** Builds expressions, and records the decisions that the running thread makes on them. */
public final class Symbols {
    private final Run run;

    Symbols(Run run) {
        this.run = run;
    }

    public Expr constant(long value, int width) {
        return make(Op.CONSTANT, width, value, null, null, null);
    }

    /** A slot's expression, even if it is concrete. */
    public Expr of(long value, Object ref, int width) {
        return ref != null ? (Expr) ref : constant(value, width);
    }

    public Expr apply(Op op, Expr left, Expr right) {
        long value = Arithmetic.evaluate(op, left.width, left.value, right.value);
        return make(op, op.isComparison() ? 1 : left.width, value, left, right, null);
    }

    public Expr apply(Op op, Expr left, long right) {
        return apply(op, left, constant(right, left.width));
    }

    public Expr convert(Op op, int width, Expr operand) {
        return make(op, width, Arithmetic.convert(op, width, operand.width, operand.value), operand, null, null);
    }

    Expr choose(Expr condition, Expr yes, Expr no) {
        return make(Op.ITE, yes.width, condition.value != 0 ? yes.value : no.value, condition, yes, no);
    }

    private Expr make(Op op, int width, long value, Expr first, Expr second, Expr third) {
        return run.trace.intern(new Expr(op, width, value, first, second, third));
    }

    public boolean decide(Expr condition, int flags) {
        record(EventKind.BRANCH, condition, flags);
        return condition.value != 0;
    }

    /** A comparison that the machine makes for the program, of two slots that may be concrete. */
    public boolean check(Op op, int width, long left, Object leftRef, long right, Object rightRef) {
        if (leftRef == null && rightRef == null) {
            return Arithmetic.evaluate(op, width, left, right) != 0;
        }
        return decide(apply(op, of(left, leftRef, width), of(right, rightRef, width)), Event.CHECK);
    }

    /** Takes null for a concrete value. */
    public void pin(Expr value) {
        record(EventKind.PIN, value, 0);
    }

    void give(Expr condition) {
        record(EventKind.GIVEN, condition, 0);
    }

    public void assume(long value, Expr expr) {
        Expr condition = apply(Op.NE, of(value, expr, Integer.SIZE), 0);
        // With others about, the inputs that fail it still matter: those threads may use them first.
        if (value != 0 && run.scheduler.isAlone()) {
            give(condition);
        } else if (!decide(condition, Event.ASSUMPTION)) {
            run.scheduler.stop(VmThread.Stop.ASSUMPTION);
        }
    }

    public void concretize(String what) {
        run.addReason("an input reaches " + what + ", which heddle follows only for the values tried");
    }

    /** Java's {@code ==}. Two boxes of one small value are one object, whatever inputs they were made from. */
    boolean isSame(Obj left, Obj right) {
        if (left == right || left == null || right == null || !left.isSymbolicBox && !right.isSymbolicBox) {
            return left == right;
        }
        // The JDK's caches are the only boxes that outlive a run.
        if (left.type != right.type || !left.isSymbolicBox && left.maker == null
                || !right.isSymbolicBox && right.maker == null) {
            return false;
        }
        int width = left.type.name.equals("java/lang/Long") ? Long.SIZE : Integer.SIZE;
        int slot = left.slotOf("value");
        Expr value = of(left.values[slot], left.refs[slot], width);
        Expr isCached = apply(Op.ULT, apply(Op.SUB, value, Byte.MIN_VALUE), 1 << Byte.SIZE);
        return decide(apply(Op.BIT_AND, isCached, apply(Op.EQ, value, of(right.values[slot], right.refs[slot], width))), 0);
    }

    private void record(EventKind kind, Expr subject, int flags) {
        if (Expr.isSymbolic(subject) && run.current.decided.add(subject)) {
            Event event = run.addEvent(new Event(kind));
            event.flags = flags;
            event.site = run.current.userSite();
            event.expression = subject;
            event.before = subject.bits();
        }
    }
}
