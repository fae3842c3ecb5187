package heddle.wire;

/** One expression of one run. Equal ones are one object, so operands compare by identity. */
public final class Expr {
    /** A prime above the number of nodes in most runs. */
    private static final int HASH_FACTOR = 8191;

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
    /** Whether it depends on a figure that heddle has made up, such as the free space of the heap. */
    final boolean invented;
    /** Its {@code NodeId}. */
    int id;

    public Expr(Op op, int width, long value, Expr first, Expr second, Expr third) {
        this(op, width, value, first, second, third, isInvented(first) || isInvented(second) || isInvented(third));
    }

    private Expr(Op op, int width, long value, Expr first, Expr second, Expr third, boolean invented) {
        this.op = op;
        this.width = width;
        this.value = normalize(value, width);
        this.first = first;
        this.second = second;
        this.third = third;
        this.input = 0;
        this.symbolic = isSymbolic(first) || isSymbolic(second) || isSymbolic(third);
        this.invented = invented;
    }

    Expr(int input, int width, long value) {
        this.op = Op.VARIABLE;
        this.width = width;
        this.value = normalize(value, width);
        this.first = null;
        this.second = null;
        this.third = null;
        this.input = input;
        this.symbolic = true;
        this.invented = false;
    }

    /** To the search, this is a constant like any other. */
    public static Expr invent(long value) {
        return new Expr(Op.CONSTANT, Long.SIZE, value, null, null, null, true);
    }

    /** Copies the highest of a value's low {@code width} bits into all above them. */
    public static long signExtend(long value, int width) {
        int unused = Long.SIZE - width;
        return value << unused >> unused;
    }

    /** Clears all but a value's low {@code width} bits. */
    public static long zeroExtend(long value, int width) {
        int unused = Long.SIZE - width;
        return value << unused >>> unused;
    }

    private static long normalize(long value, int width) {
        return width == 1 ? value & 1 : signExtend(value, width);
    }

    /** The value, with zeros above the width. */
    public long bits() {
        return zeroExtend(value, width);
    }

    public static boolean isSymbolic(Expr expr) {
        return expr != null && expr.symbolic;
    }

    public static boolean isInvented(Expr expr) {
        return expr != null && expr.invented;
    }

    static int idOf(Expr expr) {
        return expr == null ? 0 : expr.id;
    }

    @Override
    public boolean equals(Object object) {
        return object instanceof Expr other && op == other.op && width == other.width && value == other.value
                && input == other.input && first == other.first && second == other.second && third == other.third
                && invented == other.invented;
    }

    @Override
    public int hashCode() {
        int hash = op.ordinal();
        hash = hash * HASH_FACTOR + idOf(first);
        hash = hash * HASH_FACTOR + idOf(second);
        hash = hash * HASH_FACTOR + idOf(third) + input;
        return hash * HASH_FACTOR + Long.hashCode(value) + width;
    }
}
