package heddle.vm;

import heddle.program.JavaClass;
import heddle.program.Method;
import heddle.wire.Expr;

/** The arguments of an intrinsic, by slot and with the receiver first, and its result. */
public final class Call {
    public final Run run;
    public Method method;
    long value;
    Object ref;
    /** The method to call in the intrinsic's place, with the same arguments. */
    Method substitute;
    private Frame frame;
    private int base;

    Call(Run run) {
        this.run = run;
    }

    void begin(Method called, Frame caller, int slots) {
        method = called;
        frame = caller;
        base = caller.top - slots;
        value = 0;
        ref = null;
        substitute = null;
    }

    /** The value under this run's inputs. Any dependence on them is lost. */
    public long raw(int slot) {
        return frame.values[base + slot];
    }

    public int rawInt(int slot) {
        return (int) raw(slot);
    }

    public boolean rawBoolean(int slot) {
        return raw(slot) != 0;
    }

    /** An object, an expression or null. */
    public Object ref(int slot) {
        return frame.refs[base + slot];
    }

    public Expr expr(int slot) {
        return (Expr) ref(slot);
    }

    /** Each other value that the argument can have is another path. */
    public long concretized(int slot) {
        run.symbols.concretize(expr(slot));
        return raw(slot);
    }

    public Obj nullable(int slot) {
        return (Obj) ref(slot);
    }

    public Obj object(int slot) {
        return Fault.nonNull(nullable(slot));
    }

    /** The class that a {@code Class} stands for. */
    public JavaClass type(int slot) {
        return (JavaClass) object(slot).peer;
    }

    /** A string that depends on inputs leaves a gap. */
    public String text(int slot) {
        if (run.machine.strings.dependsOnInputs(object(slot))) {
            run.symbols.noteLostInput(method.toString());
        }
        return run.machine.strings.read(object(slot));
    }

    public void give(long number, Object refOrExpr) {
        value = number;
        ref = refOrExpr;
    }

    public void give(long number) {
        value = number;
    }

    public void give(boolean truth) {
        value = truth ? 1 : 0;
    }

    public void give(Obj object) {
        ref = object;
    }

    public void give(Expr expr) {
        give(expr.value, expr);
    }

    public void give(String text) {
        ref = run.machine.strings.make(run, text);
    }

    public void give(JavaClass type) {
        ref = run.machine.mirrorOf(type);
    }

    /** What the last read of memory found. */
    public void giveRead() {
        give(run.memory.value, run.memory.ref);
    }

    public void passTo(Method other) {
        substitute = other;
    }

    /** Calls a method that takes nothing in the intrinsic's place; for null, does nothing. */
    public void dropArgumentsFor(Method other) {
        if (other != null) {
            substitute = other;
            frame.top = base;
        }
    }

    /** Calls a method of the models' package in the intrinsic's place. */
    public void passTo(String type, String name) {
        substitute = run.machine.classes.model(type, name);
    }
}
