package heddle.wire;

/** As in src/trace/expression.hpp. */
public enum Op {
    CONSTANT, VARIABLE,
    ADD, SUB, MUL, SDIV, SREM, BIT_AND, BIT_OR, BIT_XOR, SHL, LSHR, ASHR,
    EQ, NE, ULT, SLT, SLE,
    ZEXT, SEXT, EXTRACT, ITE,
    FADD, FSUB, FMUL, FDIV, FSQRT,
    FEQ, FLT, FUNORDERED,
    FCONVERT, FROM_SIGNED, TO_SIGNED;

    final int code = Layout.code("Op", this);

    public boolean isComparison() {
        return switch (this) {
            case EQ, NE, ULT, SLT, SLE, FEQ, FLT, FUNORDERED -> true;
            default -> false;
        };
    }
}
