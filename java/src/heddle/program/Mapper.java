package heddle.program;

import heddle.wire.ProgramMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Adds one method of the user's to the program's map, and gives each of its instructions a site. */
final class Mapper implements Opcodes {
    private final ProgramMap map;
    private final Method method;
    private final String file;
    private final Map<String, Integer> fieldSites;
    /** The instructions that start blocks. */
    private final Set<AbstractInsnNode> leaders = new HashSet<>();
    private final Map<AbstractInsnNode, ProgramMap.Site> blocks = new HashMap<>();
    /** The map's index of each line number. */
    private final Map<Integer, Integer> lines = new HashMap<>();
    /** The last instruction of each block. */
    private final Map<ProgramMap.Site, Instruction> ends = new LinkedHashMap<>();
    private ProgramMap.Site block;
    /** Instructions that nothing needs to tell apart share the latest site of their line. */
    private ProgramMap.Site latest;

    Mapper(ProgramMap map, Method method, String file, Map<String, Integer> fieldSites) {
        this.map = map;
        this.method = method;
        this.file = file;
        this.fieldSites = fieldSites;
    }

    void findBlocks(MethodNode body) {
        Rewrites.splitEdges(body);
        leaders.add(codeAt(body.instructions.getFirst()));
        for (TryCatchBlockNode handler : body.tryCatchBlocks) {
            leaders.add(codeAt(handler.handler));
        }
        for (AbstractInsnNode node : body.instructions) {
            Bytecodes.targetsOf(node).forEach(target -> leaders.add(codeAt(target)));
            if (node instanceof JumpInsnNode || !Bytecodes.fallsThrough(node.getOpcode())) {
                leaders.add(codeAt(node.getNext()));
            }
        }
    }

    boolean startsBlock(AbstractInsnNode node) {
        return leaders.contains(node);
    }

    void place(Instruction instruction) {
        int line = lines.computeIfAbsent(instruction.line,
                number -> map.addLine(new ProgramMap.Line(file, number, method.toString())));
        ProgramMap.SiteKind kind = kindOf(instruction);
        if (kind != ProgramMap.SiteKind.ARITHMETIC || latest.line != line || latest.kind != kind) {
            latest = map.addSite(kind, line);
        }
        if (kind == ProgramMap.SiteKind.BLOCK) {
            block = latest;
            blocks.put(instruction.node, block);
        } else if (instruction.opcode != NOP) {
            describe(instruction, line);
        }
        latest.block = block.id;
        instruction.site = latest.id;
        ends.put(block, instruction);
    }

    private void describe(Instruction instruction, int line) {
        if (instruction.opcode != GOTO && !block.statements.contains(line)) {
            block.statements.add(line);
        }
        if (instruction.node instanceof MethodInsnNode call) {
            latest.name = call.owner + "." + call.name + call.desc;
            latest.resultName = variableSetAfter(call);
            instruction.resultName = latest.resultName;
        } else if (instruction.node instanceof FieldInsnNode field) {
            instruction.fieldSite = fieldSites.computeIfAbsent(field.owner + "." + field.name, key -> {
                ProgramMap.Site site = map.addSite(ProgramMap.SiteKind.OBJECT, line);
                site.name = field.name;
                site.block = block.id;
                return site.id;
            });
        }
    }

    void finish(MethodNode body) {
        ends.forEach((each, last) -> {
            Set<Integer> next = new LinkedHashSet<>();
            // The source's condition is true where javac's jump is not taken.
            if (Bytecodes.fallsThrough(last.node.getOpcode()) && codeAt(last.node.getNext()) != null) {
                next.add(blocks.get(codeAt(last.node.getNext())).id);
            }
            Bytecodes.targetsOf(last.node).forEach(target -> next.add(blocks.get(codeAt(target)).id));
            each.successors.addAll(next);
            if (kindOf(last) == ProgramMap.SiteKind.BRANCH && !method.is(ACC_BRIDGE)) {
                map.site(last.site).successors.addAll(next);
            }
        });
        int entry = blocks.get(codeAt(body.instructions.getFirst())).id;
        map.addFunction(method.toString(), method.owner.name + "." + method.key, entry);
    }

    private static ProgramMap.SiteKind kindOf(Instruction instruction) {
        return switch (instruction.kind) {
            case BLOCK -> ProgramMap.SiteKind.BLOCK;
            case IF, IF_REFERENCE, SWITCH -> ProgramMap.SiteKind.BRANCH;
            case INVOKE -> ProgramMap.SiteKind.CALL;
            case GET, ARRAY_LOAD -> ProgramMap.SiteKind.LOAD;
            case PUT, ARRAY_STORE -> ProgramMap.SiteKind.STORE;
            default -> instruction.opcode == MONITORENTER || instruction.opcode == MONITOREXIT
                    ? ProgramMap.SiteKind.ATOMIC : ProgramMap.SiteKind.ARITHMETIC;
        };
    }

    /** The name of the variable or field that receives a call's result, or nothing. */
    private String variableSetAfter(AbstractInsnNode call) {
        AbstractInsnNode next = codeAt(call.getNext());
        if (next.getOpcode() == CHECKCAST) {
            next = codeAt(next.getNext());
        }
        if (next.getOpcode() == PUTFIELD || next.getOpcode() == PUTSTATIC) {
            return ((FieldInsnNode) next).name;
        }
        if (Bytecodes.storesLocal(next.getOpcode()) && method.node.localVariables != null) {
            InsnList code = method.node.instructions;
            int after = code.indexOf(next) + 1;
            for (LocalVariableNode local : method.node.localVariables) {
                if (local.index == ((VarInsnNode) next).var && code.indexOf(local.start) <= after
                        && after <= code.indexOf(local.end)) {
                    return local.name;
                }
            }
        }
        return "";
    }

    /** The first real instruction from there on, or null. */
    private static AbstractInsnNode codeAt(AbstractInsnNode start) {
        AbstractInsnNode node = start;
        while (node != null && !Bytecodes.isInstruction(node)) {
            node = node.getNext();
        }
        return node;
    }
}
