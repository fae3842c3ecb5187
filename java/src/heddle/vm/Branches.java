package heddle.vm;

import heddle.program.Bytecodes;
import heddle.program.Instruction;
import heddle.wire.Expr;
import heddle.wire.Op;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.objectweb.asm.Opcodes;

/** The conditional instructions. A condition is recorded as the source has it: true where javac does not jump. */
final class Branches implements Opcodes {
    private final Symbols symbols;

    Branches(Symbols symbols) {
        this.symbols = symbols;
    }

    void compareNumbers(Frame frame, Instruction instruction) {
        boolean isWithZero = Bytecodes.comparesWithZero(instruction.opcode);
        int at = frame.top - (isWithZero ? 1 : 2);
        long left = frame.values[at];
        long right = isWithZero ? 0 : frame.values[at + 1];
        Object rightRef = isWithZero ? null : frame.refs[at + 1];
        int test = isWithZero ? instruction.opcode : Bytecodes.withZero(instruction.opcode);
        if (frame.refs[at] != null || rightRef != null) {
            Expr leftExpr = symbols.of(left, frame.refs[at], Integer.SIZE);
            Expr rightExpr = symbols.of(right, rightRef, Integer.SIZE);
            symbols.decide(fallThroughCondition(test, leftExpr, rightExpr));
        }
        frame.top = at;
        frame.pc = Bytecodes.jumps(test, left, right) ? instruction.operand : frame.pc + 1;
    }

    private Expr fallThroughCondition(int test, Expr left, Expr right) {
        return switch (test) {
            case IFEQ -> symbols.apply(Op.NE, left, right);
            case IFNE -> symbols.apply(Op.EQ, left, right);
            case IFLT -> symbols.apply(Op.SLE, right, left);
            case IFGE -> symbols.apply(Op.SLT, left, right);
            case IFGT -> symbols.apply(Op.SLE, left, right);
            default -> symbols.apply(Op.SLT, right, left);
        };
    }

    void compareReferences(Frame frame, Instruction instruction) {
        boolean isWithNull = instruction.opcode == IFNULL || instruction.opcode == IFNONNULL;
        boolean isSame = symbols.isSame(frame.object(1), isWithNull ? null : frame.object(2));
        frame.top -= isWithNull ? 1 : 2;
        boolean jumpsIfSame = instruction.opcode == IFNULL || instruction.opcode == IF_ACMPEQ;
        frame.pc = isSame == jumpsIfSame ? instruction.operand : frame.pc + 1;
    }

    void select(Frame frame, Instruction instruction) {
        int found = Arrays.binarySearch(instruction.keys, (int) frame.values[frame.top - 1]);
        if (frame.refs[frame.top - 1] instanceof Expr subject) {
            decideEachTarget(instruction, subject);
        }
        frame.top--;
        frame.pc = found >= 0 ? instruction.targets[found] : instruction.operand;
    }

    /** Records a branch for each target but the default, up to the one that is taken. */
    private void decideEachTarget(Instruction instruction, Expr subject) {
        Map<Integer, Expr> conditions = new LinkedHashMap<>();
        for (int i = 0; i < instruction.keys.length; i++) {
            if (instruction.targets[i] != instruction.operand) {
                conditions.merge(instruction.targets[i], symbols.apply(Op.EQ, subject, instruction.keys[i]),
                        (one, other) -> symbols.apply(Op.BIT_OR, one, other));
            }
        }
        for (Expr leadsThere : conditions.values()) {
            if (symbols.decide(leadsThere)) {
                return;
            }
        }
    }
}
