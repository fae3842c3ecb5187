package heddle.program;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Turns ASM's tree of a method into {@link Code}. */
public final class Decoder implements Opcodes {
    private final Method method;
    private final MethodNode body;
    /** Null outside the user's code. */
    private final Mapper mapper;
    private final List<Instruction> instructions = new ArrayList<>();
    private final Map<LabelNode, Integer> positions = new HashMap<>();

    Decoder(Method method, MethodNode body, Mapper mapper) {
        this.method = method;
        this.body = body;
        this.mapper = mapper;
    }

    /** Whether it is a static initialiser that nothing can observe running. */
    public static boolean onlySetsConstants(Method method) {
        if (!method.name.equals("<clinit>")) {
            return false;
        }
        Rewrites.enableAssertions(method.node);
        for (AbstractInsnNode node : method.node.instructions) {
            boolean isHarmless = node.getOpcode() <= SIPUSH || node.getOpcode() == RETURN
                    || node instanceof LdcInsnNode constant && !(constant.cst instanceof Type)
                    || node.getOpcode() == PUTSTATIC && node instanceof FieldInsnNode field
                    && method.owner.findField(field.name, field.desc) != null
                    && method.owner.findField(field.name, field.desc).owner == method.owner;
            if (!isHarmless) {
                return false;
            }
        }
        return true;
    }

    Code decode() {
        if (method.owner.isJdk()) {
            Rewrites.disableAssertions(body);
        } else {
            Rewrites.enableAssertions(body);
        }
        if (method.is(ACC_SYNCHRONIZED)) {
            Rewrites.lockExplicitly(method, body);
        }
        if (mapper != null) {
            mapper.findBlocks(body);
        }
        translate();
        instructions.forEach(this::linkJumps);
        if (mapper != null) {
            mapper.finish(body);
        }
        Code.Handler[] handlers = new Code.Handler[body.tryCatchBlocks.size()];
        for (int i = 0; i < handlers.length; i++) {
            TryCatchBlockNode block = body.tryCatchBlocks.get(i);
            handlers[i] = new Code.Handler(positions.get(block.start), positions.get(block.end),
                    positions.get(block.handler), block.type);
        }
        return new Code(instructions.toArray(new Instruction[0]), handlers, body.maxLocals,
                body.maxLocals + body.maxStack + 2);
    }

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

    private Set<LabelNode> findLoopHeads() {
        Set<LabelNode> passed = new HashSet<>();
        Set<LabelNode> heads = new HashSet<>();
        for (AbstractInsnNode node : body.instructions) {
            if (node instanceof LabelNode label) {
                passed.add(label);
            }
            for (LabelNode target : targetsOf(node)) {
                if (passed.contains(target)) {
                    heads.add(target);
                }
            }
        }
        return heads;
    }

    private void translate() {
        Set<LabelNode> heads = findLoopHeads();
        boolean atHead = false;
        int line = firstLine();
        for (AbstractInsnNode node : body.instructions) {
            if (node instanceof LabelNode label) {
                positions.put(label, instructions.size());
                atHead |= heads.contains(label);
            } else if (node instanceof LineNumberNode number) {
                line = number.line;
            } else if (node.getOpcode() >= 0) {
                if (mapper != null && mapper.startsBlock(node)) {
                    add(new Instruction(Instruction.Kind.BLOCK, NOP, node), line);
                }
                if (atHead) {
                    add(new Instruction(Instruction.Kind.LOOP, NOP, node), line);
                }
                atHead = false;
                add(instructionFor(node), line);
            }
        }
    }

    private int firstLine() {
        for (AbstractInsnNode node : body.instructions) {
            if (node instanceof LineNumberNode number) {
                return number.line;
            }
        }
        return 0;
    }

    private void add(Instruction instruction, int line) {
        instruction.line = line;
        instructions.add(instruction);
        if (mapper != null) {
            mapper.place(instruction);
        }
    }

    private static Instruction instructionFor(AbstractInsnNode node) {
        int opcode = node.getOpcode();
        Number constant = constantOf(node);
        Instruction instruction = new Instruction(constant != null ? Instruction.Kind.CONSTANT : kindOf(opcode),
                opcode, node);
        instruction.slots = constant instanceof Long || constant instanceof Double || isWide(opcode) ? 2 : 1;
        if (constant != null) {
            instruction.constant = constant instanceof Float single ? Float.floatToRawIntBits(single)
                    : constant instanceof Double wide ? Double.doubleToRawLongBits(wide) : constant.longValue();
        } else if (node instanceof VarInsnNode variable) {
            instruction.operand = variable.var;
        } else if (node instanceof IincInsnNode increment) {
            instruction.operand = increment.var;
            instruction.constant = increment.incr;
        }
        return instruction;
    }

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

    private static boolean isWide(int opcode) {
        if (opcode >= IADD && opcode <= LXOR) {
            return (opcode - IADD) % 2 == 1;
        }
        return switch (opcode) {
            case LLOAD, DLOAD, LSTORE, DSTORE, LALOAD, DALOAD, LASTORE, DASTORE, L2I, L2F, L2D, D2I, D2L, D2F, LCMP,
                    DCMPL, DCMPG -> true;
            default -> false;
        };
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
            case JSR, RET -> Instruction.Kind.UNKNOWN;
            case TABLESWITCH, LOOKUPSWITCH -> Instruction.Kind.SWITCH;
            case IRETURN, LRETURN, FRETURN, DRETURN, ARETURN, RETURN -> Instruction.Kind.RETURN;
            case GETSTATIC, GETFIELD -> Instruction.Kind.GET;
            case PUTSTATIC, PUTFIELD -> Instruction.Kind.PUT;
            case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE, INVOKEDYNAMIC -> Instruction.Kind.INVOKE;
            default -> opcode <= DCMPG ? Instruction.Kind.BINARY : Instruction.Kind.OBJECT;
        };
    }

    private void linkJumps(Instruction instruction) {
        if (instruction.opcode == NOP) {
            return;
        }
        List<LabelNode> targets = targetsOf(instruction.node);
        if (!targets.isEmpty()) {
            instruction.operand = positions.get(targets.remove(targets.size() - 1));
        }
        if (instruction.kind == Instruction.Kind.SWITCH) {
            instruction.keys = new int[targets.size()];
            instruction.targets = new int[targets.size()];
            for (int i = 0; i < targets.size(); i++) {
                instruction.keys[i] = instruction.node instanceof TableSwitchInsnNode table ? table.min + i
                        : ((LookupSwitchInsnNode) instruction.node).keys.get(i);
                instruction.targets[i] = positions.get(targets.get(i));
            }
        }
    }
}
