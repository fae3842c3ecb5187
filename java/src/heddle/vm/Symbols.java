package heddle.vm;

import heddle.program.NotFollowed;
import heddle.wire.Event;
import heddle.wire.EventKind;
import heddle.wire.Expr;
import heddle.wire.Gap;
import heddle.wire.GapKind;
import heddle.wire.Op;

/** Builds expressions, and records the decisions that the running thread makes on them. */
public final class Symbols {
    private static final int NO_FLAGS = 0;
    /** {@code valueOf} caches the boxes of the values of a byte. */
    private static final int CACHED_BOXES = 1 << Byte.SIZE;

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

    /** Null if both operands are concrete. */
    Expr applyIfSymbolic(Op op, int width, long left, Object leftRef, long right, Object rightRef) {
        if (leftRef == null && rightRef == null) {
            return null;
        }
        return apply(op, of(left, leftRef, width), of(right, rightRef, width));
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

    /** Branches on a condition, and returns its truth in this run. */
    boolean decide(Expr condition) {
        return decide(condition, NO_FLAGS);
    }

    private boolean decide(Expr condition, int flags) {
        record(EventKind.BRANCH, condition, flags);
        return condition.value != 0;
    }

    /** A comparison that the machine makes for the program, of two slots that may be concrete. */
    public boolean check(Op op, int width, long left, Object leftRef, long right, Object rightRef) {
        Expr condition = applyIfSymbolic(op, width, left, leftRef, right, rightRef);
        return condition == null ? Arithmetic.evaluate(op, width, left, right) != 0 : decide(condition, Event.CHECK);
    }

    /** Checks an index as an array access does, and then concretises it. */
    public int checkIndex(Obj array, long index, Object indexRef) {
        if (!check(Op.ULT, Integer.SIZE, index, indexRef, array.length(), null)) {
            throw new Fault(Fault.Kind.ARRAY_INDEX, "Index " + index + " out of bounds for length " + array.length());
        }
        concretize((Expr) indexRef);
        return (int) index;
    }

    /** Checks the length of a new array, and then concretises it. */
    public int checkLength(long length, Object lengthRef) {
        if (!check(Op.SLE, Integer.SIZE, 0, null, length, lengthRef)) {
            throw new Fault(Fault.Kind.NEGATIVE_SIZE, String.valueOf(length));
        }
        concretize((Expr) lengthRef);
        return (int) length;
    }

    /** Each other value of the expression is another path. Takes null for a concrete value. */
    void concretize(Expr value) {
        record(EventKind.CONCRETISE, value, NO_FLAGS);
    }

    /** The condition is true, and runs in which it is false are of no interest. */
    void assume(Expr condition) {
        record(EventKind.ASSUME, condition, NO_FLAGS);
    }

    /** Branches on a condition, and stops the running thread if it is false. Returns the condition's truth. */
    boolean assumeOrStop(Expr condition) {
        boolean holds = decide(condition, Event.ASSUMPTION);
        if (!holds) {
            run.scheduler.stop(VmThread.Stop.ASSUMPTION);
        }
        return holds;
    }

    /** {@code Heddle.assume}. */
    public void assumeForProgram(long value, Expr expr) {
        Expr condition = apply(Op.NE, of(value, expr, Integer.SIZE), 0);
        // With other threads about, the inputs that fail the condition still matter: those threads may use them first.
        if (value != 0 && run.scheduler.isAlone()) {
            assume(condition);
        } else {
            assumeOrStop(condition);
        }
    }

    /** An operation goes on with this run's value of an input, and no other value will be tried. */
    public void noteLostInput(String operation) {
        run.addGap(Gap.of(GapKind.INPUT_CONCRETISED, operation));
    }

    /** The program locks an object or asks for its identity hash. Which object a symbolic box is depends on inputs. */
    public void noteUseOfIdentity(Obj object) {
        if (object.isSymbolicBox) {
            noteLostInput("the identity of a boxed value");
        }
    }

    /** Java's {@code ==}. Two boxes of one small value are one object, whatever inputs they were made from. */
    boolean isSame(Obj left, Obj right) {
        if (left == right || left == null || right == null) {
            return left == right;
        }
        if (!left.isSymbolicBox && !right.isSymbolicBox) {
            run.machine.strings.requireKnownToDiffer(run, left, right);
            return false;
        }
        if (left.type != right.type || !mayBeCached(left) || !mayBeCached(right)) {
            return false;
        }
        int width = left.type.name.equals("java/lang/Long") ? Long.SIZE : Integer.SIZE;
        int slot = left.slotOf("value");
        Expr leftValue = of(left.values[slot], left.refs[slot], width);
        Expr isCached = apply(Op.ULT, apply(Op.SUB, leftValue, Byte.MIN_VALUE), CACHED_BOXES);
        Expr isEqual = apply(Op.EQ, leftValue, of(right.values[slot], right.refs[slot], width));
        return decide(apply(Op.BIT_AND, isCached, isEqual));
    }

    static boolean mayBeCachedBox(Obj object) {
        boolean isBox = object.type.extendsClass("java/lang/Number") || object.type.name.equals("java/lang/Character");
        return mayBeCached(object) && isBox;
    }

    /** The JDK's caches are the only boxes that outlive a run. */
    private static boolean mayBeCached(Obj box) {
        return box.isSymbolicBox || box.isPersistent;
    }

    /** A program may compute with an invented figure and print it, but no finding may rest on one. */
    static void requireReal(Object ref) {
        if (ref instanceof Expr expr && Expr.isInvented(expr)) {
            throw NotFollowed.operation("a decision on how much of the heap or a disk is free");
        }
    }

    /** A thread records each expression once. */
    private void record(EventKind kind, Expr subject, int flags) {
        requireReal(subject);
        if (!Expr.isSymbolic(subject)) {
            return;
        }
        boolean isNew = run.current.decided.add(subject);
        if (isNew) {
            Event event = run.addEvent(new Event(kind));
            event.flags = flags;
            event.site = run.current.userSite();
            event.expression = subject;
            event.before = subject.bits();
        }
    }
}
