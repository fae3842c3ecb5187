package heddle.wire;

/** One expression of one run. Equal ones are one object, so operands compare by identity. */
public final class Expr {
    public final Op op;
    public final int width;
    /** Under this run's inputs, and sign-extended as the JVM holds it; a truth value is 0 or 1. */
    public final long value;
    final Expr first;
    final Expr second;
    final Expr third;
    /** For a variable, its place among the inputs. */
    final int input;
    final boolean symbolic;
    int id;

    public Expr(Op op, int width, long value, Expr first, Expr second, Expr third) {
        this.op = op;
        this.width = width;
        this.value = width == 1 ? value & 1 : value << -width >> -width;
        this.first = first;
        this.second = second;
        this.third = third;
        this.input = 0;
        this.symbolic = isSymbolic(first) || isSymbolic(second) || isSymbolic(third);
    }

    Expr(int input, int width, long value) {
        this.op = Op.VARIABLE;
        this.width = width;
        this.value = width == 1 ? value & 1 : value << -width >> -width;
        this.first = null;
        this.second = null;
        this.third = null;
        this.input = input;
        this.symbolic = true;
    }

    /** The value, with zeros above the width. */
    public long bits() {
        return value << -width >>> -width;
    }

    public static boolean isSymbolic(Expr expr) {
        return expr != null && expr.symbolic;
    }

    static int idOf(Expr expr) {
        return expr == null ? 0 : expr.id;
    }

    @Override
    public boolean equals(Object object) {
        return object instanceof Expr other && op == other.op && width == other.width && value == other.value
                && input == other.input && first == other.first && second == other.second && third == other.third;
    }

    @Override
    public int hashCode() {
        int operands = (idOf(first) * 8191 + idOf(second)) * 8191 + idOf(third) + input;
        return (operands * 127 + op.ordinal()) * 31 + Long.hashCode(value) + width;
    }
}
