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
    /** What is to be called in its place, with the same arguments. */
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

    /** Under this run's inputs, and with no regard to them. */
    public long raw(int slot) {
        return frame.values[base + slot];
    }

    /** An object, an expression or null. */
    public Object ref(int slot) {
        return frame.refs[base + slot];
    }

    public Expr expr(int slot) {
        return (Expr) ref(slot);
    }

    /** Each other value that it can have is another path. */
    public long pinned(int slot) {
        run.symbols.pin(expr(slot));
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

    /** It is a reason if it depends on inputs. */
    public String text(int slot) {
        if (run.machine.strings.dependsOnInputs(object(slot))) {
            run.symbols.concretize(method.toString());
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

    public void passTo(Method other) {
        substitute = other;
    }

    /** Calls a method that takes nothing in its place; for null, does nothing. */
    public void dropArgumentsFor(Method other) {
        substitute = other;
        frame.top = other == null ? frame.top : base;
    }

    /** Calls a method of the models' package in its place. */
    public void passTo(String type, String name) {
        substitute = run.machine.classes.model(type, name);
    }
}
