package heddle.vm;

import heddle.program.Instruction;
import heddle.wire.Expr;
import heddle.wire.Op;
import org.objectweb.asm.Opcodes;

/** The JVM's operations on numbers, concrete and symbolic. A float is held as its bits. */
final class Arithmetic implements Opcodes {
    private static final int INT = Integer.SIZE;
    private static final int LONG = Long.SIZE;

    private final Symbols symbols;

    Arithmetic(Symbols symbols) {
        this.symbols = symbols;
    }

    private static double decode(long bits, int width) {
        return width == INT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    /** A double has over twice a float's precision, so rounding through it changes no result. */
    private static long encode(double number, int width) {
        return width == INT ? Float.floatToRawIntBits((float) number) : Double.doubleToRawLongBits(number);
    }

    /** An operation on two operands of that width. A divisor is not zero. */
    static long evaluate(Op op, int width, long left, long right) {
        long result = switch (op) {
            case ADD -> left + right;
            case SUB -> left - right;
            case MUL -> left * right;
            case SDIV -> left / right;
            case SREM -> left % right;
            case BIT_AND -> left & right;
            case BIT_OR -> left | right;
            case BIT_XOR -> left ^ right;
            case SHL -> left << right;
            case LSHR -> Expr.zeroExtend(left, width) >>> right;
            case ASHR -> left >> right;
            case EQ -> left == right ? 1 : 0;
            case NE -> left != right ? 1 : 0;
            case ULT -> Long.compareUnsigned(left, right) < 0 ? 1 : 0;
            case SLT -> left < right ? 1 : 0;
            case SLE -> left <= right ? 1 : 0;
            default -> evaluateFloats(op, width, decode(left, width), decode(right, width));
        };
        return width == INT ? (int) result : result;
    }

    private static long evaluateFloats(Op op, int width, double left, double right) {
        return switch (op) {
            case FADD -> encode(left + right, width);
            case FSUB -> encode(left - right, width);
            case FMUL -> encode(left * right, width);
            case FDIV -> encode(left / right, width);
            case FEQ -> left == right ? 1 : 0;
            case FLT -> left < right ? 1 : 0;
            case FUNORDERED -> Double.isNaN(left) || Double.isNaN(right) ? 1 : 0;
            default -> throw new IllegalArgumentException(op + " does not take two operands");
        };
    }

    static long convert(Op op, int width, int from, long value) {
        return switch (op) {
            case ZEXT -> Expr.zeroExtend(value, from);
            case SEXT -> value;
            case EXTRACT -> Expr.signExtend(value, width);
            case FSQRT -> encode(Math.sqrt(decode(value, from)), width);
            case FCONVERT -> encode(decode(value, from), width);
            case FROM_SIGNED -> width == INT ? Float.floatToRawIntBits(value) : Double.doubleToRawLongBits(value);
            case TO_SIGNED -> width == INT ? (int) decode(value, from) : (long) decode(value, from);
            default -> throw new IllegalArgumentException(op + " is no conversion");
        };
    }

    private static Op operationOf(int opcode) {
        return switch (opcode) {
            case IADD, LADD -> Op.ADD;
            case ISUB, LSUB -> Op.SUB;
            case IMUL, LMUL -> Op.MUL;
            case IDIV, LDIV -> Op.SDIV;
            case IREM, LREM -> Op.SREM;
            case IAND, LAND -> Op.BIT_AND;
            case IOR, LOR -> Op.BIT_OR;
            case IXOR, LXOR -> Op.BIT_XOR;
            case ISHL, LSHL -> Op.SHL;
            case ISHR, LSHR -> Op.ASHR;
            case IUSHR, LUSHR -> Op.LSHR;
            case FADD, DADD -> Op.FADD;
            case FSUB, DSUB -> Op.FSUB;
            case FMUL, DMUL -> Op.FMUL;
            case FDIV, DDIV -> Op.FDIV;
            default -> throw Instruction.unexpected(opcode);
        };
    }

    void binary(Frame frame, Instruction instruction) {
        switch (instruction.opcode) {
            case ISHL, LSHL, ISHR, LSHR, IUSHR, LUSHR -> shift(frame, operationOf(instruction.opcode), instruction.slots);
            case FREM, DREM -> floatRemainder(frame, instruction.slots);
            case LCMP -> compare(frame, instruction.slots, Op.SLT, Op.EQ, 1);
            case FCMPG, DCMPG -> compare(frame, instruction.slots, Op.FLT, Op.FEQ, 1);
            case FCMPL, DCMPL -> compare(frame, instruction.slots, Op.FLT, Op.FEQ, -1);
            default -> combine(frame, operationOf(instruction.opcode), instruction.slots);
        }
    }

    private void combine(Frame frame, Op op, int slots) {
        int width = INT * slots;
        int right = frame.top - slots;
        int left = right - slots;
        long[] values = frame.values;
        Object[] refs = frame.refs;
        boolean divides = op == Op.SDIV || op == Op.SREM;
        if (divides && !symbols.check(Op.NE, width, values[right], refs[right], 0, null)) {
            throw new Fault(Fault.Kind.ARITHMETIC, "/ by zero");
        }
        Expr result = symbols.applyIfSymbolic(op, width, values[left], refs[left], values[right], refs[right]);
        frame.yieldValue(2 * slots, evaluate(op, width, values[left], values[right]), result, slots);
    }

    /** The distance is always an int, and only its low bits count. */
    private void shift(Frame frame, Op op, int slots) {
        int width = INT * slots;
        int right = frame.top - 1;
        int left = right - slots;
        long distance = frame.values[right] & (width - 1);
        Expr distanceExpr = (Expr) frame.refs[right];
        if (distanceExpr != null) {
            distanceExpr = symbols.apply(Op.BIT_AND, distanceExpr, width - 1);
            if (width == LONG) {
                distanceExpr = symbols.convert(Op.ZEXT, LONG, distanceExpr);
            }
        }
        Expr result = symbols.applyIfSymbolic(op, width, frame.values[left], frame.refs[left], distance, distanceExpr);
        frame.yieldValue(slots + 1, evaluate(op, width, frame.values[left], distance), result, slots);
    }

    private void floatRemainder(Frame frame, int slots) {
        int width = INT * slots;
        int right = frame.top - slots;
        int left = right - slots;
        if (frame.refs[left] != null || frame.refs[right] != null) {
            symbols.noteLostInput("the remainder of a floating-point division");
        }
        double remainder = decode(frame.values[left], width) % decode(frame.values[right], width);
        frame.yieldValue(2 * slots, encode(remainder, width), null, slots);
    }

    /**
     * A three-way comparison. NaN is neither less than nor equal to anything, so the side whose result NaN shares is
     * the one that is not tested.
     */
    private void compare(Frame frame, int slots, Op less, Op equal, int resultForNan) {
        int width = INT * slots;
        int right = frame.top - slots;
        int left = right - slots;
        boolean testsLeft = resultForNan > 0;
        long leftValue = frame.values[left];
        long rightValue = frame.values[right];
        long tested = testsLeft ? evaluate(less, width, leftValue, rightValue)
                : evaluate(less, width, rightValue, leftValue);
        long value = resultForNan;
        if (tested != 0) {
            value = -resultForNan;
        } else if (evaluate(equal, width, leftValue, rightValue) != 0) {
            value = 0;
        }
        Expr result = null;
        if (frame.refs[left] != null || frame.refs[right] != null) {
            Expr leftExpr = symbols.of(leftValue, frame.refs[left], width);
            Expr rightExpr = symbols.of(rightValue, frame.refs[right], width);
            Expr test = testsLeft ? symbols.apply(less, leftExpr, rightExpr) : symbols.apply(less, rightExpr, leftExpr);
            Expr ifTested = symbols.constant(-resultForNan, INT);
            Expr otherwise = symbols.choose(symbols.apply(equal, leftExpr, rightExpr), symbols.constant(0, INT),
                    symbols.constant(resultForNan, INT));
            result = symbols.choose(test, ifTested, otherwise);
        }
        frame.yieldValue(2 * slots, value, result, 1);
    }

    void unary(Frame frame, Instruction instruction) {
        switch (instruction.opcode) {
            case INEG, LNEG -> modifyTop(frame, instruction.slots, Op.MUL, -1);
            // Negating a float flips its sign bit.
            case FNEG -> modifyTop(frame, 1, Op.BIT_XOR, Integer.MIN_VALUE);
            case DNEG -> modifyTop(frame, 2, Op.BIT_XOR, Long.MIN_VALUE);
            case I2C -> modifyTop(frame, 1, Op.BIT_AND, Character.MAX_VALUE);
            case I2B, I2S -> {
                int width = instruction.opcode == I2B ? Byte.SIZE : Short.SIZE;
                convertTop(frame, Op.EXTRACT, INT, width);
                convertTop(frame, Op.SEXT, width, INT);
            }
            case I2L -> convertTop(frame, Op.SEXT, INT, LONG);
            case L2I -> convertTop(frame, Op.EXTRACT, LONG, INT);
            case I2F, L2F -> convertTop(frame, Op.FROM_SIGNED, INT * instruction.slots, INT);
            case I2D, L2D -> convertTop(frame, Op.FROM_SIGNED, INT * instruction.slots, LONG);
            case F2I, D2I -> convertTop(frame, Op.TO_SIGNED, INT * instruction.slots, INT);
            case F2L, D2L -> convertTop(frame, Op.TO_SIGNED, INT * instruction.slots, LONG);
            case F2D -> convertTop(frame, Op.FCONVERT, INT, LONG);
            case D2F -> convertTop(frame, Op.FCONVERT, LONG, INT);
            default -> throw Instruction.unexpected(instruction.opcode);
        }
        frame.pc++;
    }

    private void modifyTop(Frame frame, int slots, Op op, long constant) {
        modify(frame, frame.top - slots, INT * slots, op, constant);
    }

    /** Applies an operation with a constant to a slot, in place. */
    void modify(Frame frame, int at, int width, Op op, long constant) {
        frame.values[at] = evaluate(op, width, frame.values[at], constant);
        if (frame.refs[at] != null) {
            frame.refs[at] = symbols.apply(op, (Expr) frame.refs[at], constant);
        }
    }

    private void convertTop(Frame frame, Op op, int from, int to) {
        frame.top -= slotsFor(from);
        Expr operand = (Expr) frame.refs[frame.top];
        Expr result = operand == null ? null : symbols.convert(op, to, operand);
        frame.push(convert(op, to, from, frame.values[frame.top]), result, slotsFor(to));
    }

    private static int slotsFor(int width) {
        return width == LONG ? 2 : 1;
    }
}
