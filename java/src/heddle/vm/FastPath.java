package heddle.vm;

import heddle.program.Bytecodes;
import heddle.program.Field;
import heddle.program.Instruction;
import org.objectweb.asm.Opcodes;

/**
 * Executes the commonest instructions in their simplest case: no operand depends on an input, nothing is thrown, and no
 * other thread can notice. Most of a library's code is of that kind, and the counter and the top of the stack then stay
 * in registers. {@link Interpreter} has the general rule for each of these instructions.
 */
final class FastPath implements Opcodes {
    private FastPath() {}

    /** Stops before the first instruction that needs the general rule. */
    static void advance(Run run, Frame frame) {
        Instruction[] code = frame.code;
        long[] values = frame.values;
        Object[] refs = frame.refs;
        int pc = frame.pc;
        int top = frame.top;
        instructions:
        while (true) {
            Instruction instruction = code[pc];
            int next = pc + 1;
            switch (instruction.opcode) {
                case ACONST_NULL, ICONST_M1, ICONST_0, ICONST_1, ICONST_2, ICONST_3, ICONST_4, ICONST_5, BIPUSH, SIPUSH -> {
                    values[top] = instruction.constant;
                    refs[top] = null;
                    top++;
                }
                case ILOAD, ALOAD -> {
                    values[top] = values[instruction.operand];
                    refs[top] = refs[instruction.operand];
                    top++;
                }
                case ISTORE, ASTORE -> {
                    top--;
                    values[instruction.operand] = values[top];
                    refs[instruction.operand] = refs[top];
                }
                case DUP -> {
                    values[top] = values[top - 1];
                    refs[top] = refs[top - 1];
                    top++;
                }
                case POP -> top--;
                case GOTO -> next = instruction.operand;
                case IINC -> {
                    if (refs[instruction.operand] != null) {
                        break instructions;
                    }
                    values[instruction.operand] = (int) (values[instruction.operand] + instruction.constant);
                }
                case IADD, ISUB, IMUL, IAND, IOR, IXOR, ISHL, ISHR, IUSHR -> {
                    if (refs[top - 2] != null || refs[top - 1] != null) {
                        break instructions;
                    }
                    top--;
                    values[top - 1] = combine(instruction.opcode, (int) values[top - 1], (int) values[top]);
                }
                case IFEQ, IFNE, IFLT, IFGE, IFGT, IFLE -> {
                    if (refs[top - 1] != null) {
                        break instructions;
                    }
                    top--;
                    next = Bytecodes.jumps(instruction.opcode, values[top], 0) ? instruction.operand : next;
                }
                case IF_ICMPEQ, IF_ICMPNE, IF_ICMPLT, IF_ICMPGE, IF_ICMPGT, IF_ICMPLE -> {
                    if (refs[top - 2] != null || refs[top - 1] != null) {
                        break instructions;
                    }
                    top -= 2;
                    int test = Bytecodes.withZero(instruction.opcode);
                    next = Bytecodes.jumps(test, values[top], values[top + 1]) ? instruction.operand : next;
                }
                case IFNULL, IFNONNULL -> {
                    top--;
                    next = (refs[top] == null) == (instruction.opcode == IFNULL) ? instruction.operand : next;
                }
                case ARRAYLENGTH -> {
                    if (!(refs[top - 1] instanceof Obj array)) {
                        break instructions;
                    }
                    values[top - 1] = array.length();
                    refs[top - 1] = null;
                }
                case GETFIELD -> {
                    if (!(instruction.link instanceof Field field) || instruction.relinks || Field.isWide(field.type)
                            || !(refs[top - 1] instanceof Obj object) || !run.memory.isAtHand(object, field.slot)) {
                        break instructions;
                    }
                    values[top - 1] = object.values[field.slot];
                    refs[top - 1] = object.refs[field.slot];
                }
                case IALOAD, AALOAD, BALOAD, CALOAD, SALOAD -> {
                    int index = (int) values[top - 1];
                    if (refs[top - 1] != null || !(refs[top - 2] instanceof Obj array) || index < 0
                            || index >= array.length() || !run.memory.isAtHand(array, index)) {
                        break instructions;
                    }
                    top--;
                    values[top - 1] = array.values[index];
                    refs[top - 1] = array.refs[index];
                }
                default -> {
                    break instructions;
                }
            }
            pc = next;
        }
        frame.pc = pc;
        frame.top = top;
    }

    private static int combine(int opcode, int left, int right) {
        return switch (opcode) {
            case IADD -> left + right;
            case ISUB -> left - right;
            case IMUL -> left * right;
            case IAND -> left & right;
            case IOR -> left | right;
            case IXOR -> left ^ right;
            case ISHL -> left << right;
            case ISHR -> left >> right;
            default -> left >>> right;
        };
    }
}
