package heddle.program;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/** Names the ranges of opcodes (JVMS 7), so that no other code depends on their order. */
public final class Bytecodes implements Opcodes {
    private Bytecodes() {}

    /** False for ASM's labels, line numbers and frames. */
    static boolean isInstruction(AbstractInsnNode node) {
        return node.getOpcode() >= 0;
    }

    /** {@code nop}, or a constant that is in the instruction itself. */
    static boolean isNopOrImmediate(int opcode) {
        return isBetween(opcode, NOP, SIPUSH);
    }

    static boolean storesLocal(int opcode) {
        return isBetween(opcode, ISTORE, ASTORE);
    }

    static boolean loadsElement(int opcode) {
        return isBetween(opcode, IALOAD, SALOAD);
    }

    static boolean storesElement(int opcode) {
        return isBetween(opcode, IASTORE, SASTORE);
    }

    /** Whether the result is a copy of the operands, or is computed from nothing else. */
    static boolean computesFromOperands(int opcode) {
        return isBetween(opcode, DUP, DCMPG) || opcode == CHECKCAST || opcode == INSTANCEOF;
    }

    /** Whether the value that it moves, or its left operand, is a long or a double. */
    static boolean isWide(int opcode) {
        // In this range, each opcode for a narrow type is followed by the one for a wide type.
        if (isBetween(opcode, IADD, LXOR)) {
            return (opcode - IADD) % 2 == 1;
        }
        return switch (opcode) {
            case LLOAD, DLOAD, LSTORE, DSTORE, LALOAD, DALOAD, LASTORE, DASTORE, L2I, L2F, L2D, D2I, D2L, D2F, LCMP,
                    DCMPL, DCMPG -> true;
            default -> false;
        };
    }

    public static boolean comparesWithZero(int opcode) {
        return isBetween(opcode, IFEQ, IFLE);
    }

    static boolean comparesTwoValues(int opcode) {
        return isBetween(opcode, IF_ICMPEQ, IF_ACMPNE);
    }

    static boolean returns(int opcode) {
        return isBetween(opcode, IRETURN, RETURN);
    }

    static boolean fallsThrough(int opcode) {
        return opcode != GOTO && opcode != ATHROW && opcode != TABLESWITCH && opcode != LOOKUPSWITCH && !returns(opcode);
    }

    static Instruction.Kind kindOf(int opcode) {
        return switch (opcode) {
            case NOP -> Instruction.Kind.NOTHING;
            case LDC -> Instruction.Kind.OBJECT_CONSTANT;
            case ILOAD, LLOAD, FLOAD, DLOAD, ALOAD -> Instruction.Kind.LOAD;
            case ISTORE, LSTORE, FSTORE, DSTORE, ASTORE -> Instruction.Kind.STORE;
            case IALOAD, LALOAD, FALOAD, DALOAD, AALOAD, BALOAD, CALOAD, SALOAD -> Instruction.Kind.ARRAY_LOAD;
            case IASTORE, LASTORE, FASTORE, DASTORE, AASTORE, BASTORE, CASTORE, SASTORE -> Instruction.Kind.ARRAY_STORE;
            case POP, POP2, DUP, DUP_X1, DUP_X2, DUP2, DUP2_X1, DUP2_X2, SWAP -> Instruction.Kind.STACK;
            case IINC -> Instruction.Kind.INCREMENT;
            case INEG, LNEG, FNEG, DNEG, I2L, I2F, I2D, L2I, L2F, L2D, F2I, F2L, F2D, D2I, D2L, D2F, I2B, I2C, I2S ->
                    Instruction.Kind.UNARY;
            case IFEQ, IFNE, IFLT, IFGE, IFGT, IFLE, IF_ICMPEQ, IF_ICMPNE, IF_ICMPLT, IF_ICMPGE, IF_ICMPGT, IF_ICMPLE ->
                    Instruction.Kind.IF;
            case IF_ACMPEQ, IF_ACMPNE, IFNULL, IFNONNULL -> Instruction.Kind.IF_REFERENCE;
            case GOTO -> Instruction.Kind.GOTO;
            case JSR, RET -> Instruction.Kind.SUBROUTINE;
            case TABLESWITCH, LOOKUPSWITCH -> Instruction.Kind.SWITCH;
            case IRETURN, LRETURN, FRETURN, DRETURN, ARETURN, RETURN -> Instruction.Kind.RETURN;
            case GETSTATIC, GETFIELD -> Instruction.Kind.GET;
            case PUTSTATIC, PUTFIELD -> Instruction.Kind.PUT;
            case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE, INVOKEDYNAMIC -> Instruction.Kind.INVOKE;
            case NEW, NEWARRAY, ANEWARRAY, MULTIANEWARRAY, ARRAYLENGTH, INSTANCEOF, CHECKCAST, ATHROW, MONITORENTER,
                    MONITOREXIT -> Instruction.Kind.OBJECT;
            default -> Instruction.Kind.BINARY;
        };
    }

    /** The number that an instruction pushes, or null. A null reference counts as 0. */
    static Number constantOf(AbstractInsnNode node) {
        int opcode = node.getOpcode();
        return switch (opcode) {
            case ACONST_NULL -> Integer.valueOf(0);
            case ICONST_M1, ICONST_0, ICONST_1, ICONST_2, ICONST_3, ICONST_4, ICONST_5 ->
                    Integer.valueOf(opcode - ICONST_0);
            case LCONST_0, LCONST_1 -> Long.valueOf(opcode - LCONST_0);
            case FCONST_0, FCONST_1, FCONST_2 -> Float.valueOf(opcode - FCONST_0);
            case DCONST_0, DCONST_1 -> Double.valueOf(opcode - DCONST_0);
            case BIPUSH, SIPUSH -> Integer.valueOf(((IntInsnNode) node).operand);
            case LDC -> ((LdcInsnNode) node).cst instanceof Number number ? number : null;
            default -> null;
        };
    }

    /** Each comparison of two ints has the same place among its kind as the one with zero. */
    public static int withZero(int opcode) {
        return opcode - IF_ICMPEQ + IFEQ;
    }

    /** Whether a comparison with zero would jump, with {@code right} in the place of zero. */
    public static boolean jumps(int test, long left, long right) {
        return switch (test) {
            case IFEQ -> left == right;
            case IFNE -> left != right;
            case IFLT -> left < right;
            case IFGE -> left >= right;
            case IFGT -> left > right;
            default -> left <= right;
        };
    }

    /** A number as a slot holds it. */
    public static long bitsOf(Number number) {
        if (number instanceof Float single) {
            return Float.floatToRawIntBits(single);
        }
        return number instanceof Double wide ? Double.doubleToRawLongBits(wide) : number.longValue();
    }

    /** Where an instruction can jump. A switch's default comes last. */
    static List<LabelNode> targetsOf(AbstractInsnNode node) {
        List<LabelNode> targets = new ArrayList<>();
        if (node instanceof JumpInsnNode jump) {
            targets.add(jump.label);
        } else if (node instanceof TableSwitchInsnNode table) {
            targets.addAll(table.labels);
            targets.add(table.dflt);
        } else if (node instanceof LookupSwitchInsnNode lookup) {
            targets.addAll(lookup.labels);
            targets.add(lookup.dflt);
        }
        return targets;
    }

    private static boolean isBetween(int opcode, int first, int last) {
        return first <= opcode && opcode <= last;
    }
}
