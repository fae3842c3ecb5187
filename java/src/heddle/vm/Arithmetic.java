package heddle.vm;

import heddle.program.Instruction;
import heddle.wire.Expr;
import heddle.wire.Op;
import org.objectweb.asm.Opcodes;

/** The JVM's operations on numbers, concrete and symbolic. A float is held as its bits. */
public final class Arithmetic implements Opcodes {
    private static final int INT = Integer.SIZE;
    private static final int LONG = Long.SIZE;

    private final Symbols symbols;

    Arithmetic(Symbols symbols) {
        this.symbols = symbols;
    }

    public static long bitsOf(Number number) {
        return number instanceof Float single ? Float.floatToRawIntBits(single)
                : number instanceof Double wide ? Double.doubleToRawLongBits(wide) : number.longValue();
    }

    public static double decode(long bits, int width) {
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
            case LSHR -> left << -width >>> -width >>> right;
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
            default -> Double.isNaN(left) || Double.isNaN(right) ? 1 : 0;
        };
    }

    static long convert(Op op, int width, int from, long value) {
        return switch (op) {
            case ZEXT -> value << -from >>> -from;
            case SEXT -> value;
            case EXTRACT -> value << -width >> -width;
            case FSQRT -> encode(Math.sqrt(decode(value, from)), width);
            case FCONVERT -> encode(decode(value, from), width);
            case FROM_SIGNED -> width == INT ? Float.floatToRawIntBits(value) : Double.doubleToRawLongBits(value);
            default -> width == INT ? (int) decode(value, from) : (long) decode(value, from);
        };
    }

    /** Null for the remainder of floats and for the three-way comparisons. */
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
            default -> null;
        };
    }

    void binary(Frame frame, Instruction instruction) {
        Op op = operationOf(instruction.opcode);
        int slots = instruction.slots;
        int width = INT * slots;
        boolean shifts = instruction.opcode >= ISHL && instruction.opcode <= LUSHR;
        int at = frame.top - (shifts ? 1 : slots);
        long left = frame.values[at - slots];
        long right = shifts ? frame.values[at] & width - 1 : frame.values[at];
        Object leftRef = frame.refs[at - slots];
        Object rightRef = frame.refs[at];
        if (op == null) {
            compareOrRemainder(frame, instruction, left, leftRef, right, rightRef);
            return;
        }
        if ((op == Op.SDIV || op == Op.SREM) && !symbols.check(Op.NE, width, right, rightRef, 0, null)) {
            throw new Fault("arithmetic", "/ by zero");
        }
        if (shifts && rightRef != null) {
            Expr distance = symbols.apply(Op.BIT_AND, (Expr) rightRef, width - 1);
            rightRef = width == LONG ? symbols.convert(Op.ZEXT, LONG, distance) : distance;
        }
        Expr result = leftRef == null && rightRef == null ? null
                : symbols.apply(op, symbols.of(left, leftRef, width), symbols.of(right, rightRef, width));
        frame.yieldValue(frame.top - at + slots, evaluate(op, width, left, right), result, slots);
    }

    private void compareOrRemainder(Frame frame, Instruction instruction, long left, Object leftRef, long right,
            Object rightRef) {
        int opcode = instruction.opcode;
        int slots = instruction.slots;
        int width = INT * slots;
        boolean isSymbolic = leftRef != null || rightRef != null;
        if (opcode == FREM || opcode == DREM) {
            if (isSymbolic) {
                symbols.concretize("the remainder of a floating-point division");
            }
            frame.yieldValue(2 * slots, encode(decode(left, width) % decode(right, width), width), null, slots);
            return;
        }
        Op less = opcode == LCMP ? Op.SLT : Op.FLT;
        Op equal = opcode == LCMP ? Op.EQ : Op.FEQ;
        // NaN is neither less nor equal, so the side that is tested decides where it falls.
        int sign = opcode == FCMPL || opcode == DCMPL ? 1 : -1;
        boolean isLess = (sign < 0 ? evaluate(less, width, left, right) : evaluate(less, width, right, left)) != 0;
        long value = isLess ? sign : evaluate(equal, width, left, right) != 0 ? 0 : -sign;
        Expr result = null;
        if (isSymbolic) {
            Expr a = symbols.of(left, leftRef, width);
            Expr b = symbols.of(right, rightRef, width);
            result = symbols.choose(sign < 0 ? symbols.apply(less, a, b) : symbols.apply(less, b, a),
                    symbols.constant(sign, INT),
                    symbols.choose(symbols.apply(equal, a, b), symbols.constant(0, INT), symbols.constant(-sign, INT)));
        }
        frame.yieldValue(2 * slots, value, result, 1);
    }

    void unary(Frame frame, Instruction instruction) {
        switch (instruction.opcode) {
            case INEG, LNEG -> withConstant(frame, instruction.slots, Op.MUL, -1);
            case FNEG -> withConstant(frame, 1, Op.BIT_XOR, Integer.MIN_VALUE);
            case DNEG -> withConstant(frame, 2, Op.BIT_XOR, Long.MIN_VALUE);
            case I2C -> withConstant(frame, 1, Op.BIT_AND, Character.MAX_VALUE);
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
            default -> convertTop(frame, Op.FCONVERT, LONG, INT);
        }
        frame.pc++;
    }

    private void withConstant(Frame frame, int slots, Op op, long constant) {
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
        frame.top -= from == LONG ? 2 : 1;
        Expr operand = (Expr) frame.refs[frame.top];
        frame.push(convert(op, to, from, frame.values[frame.top]),
                operand == null ? null : symbols.convert(op, to, operand), to == LONG ? 2 : 1);
    }
}
