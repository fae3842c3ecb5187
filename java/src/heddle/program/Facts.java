package heddle.program;

import heddle.wire.ProgramMap;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/**
 * Tells guided search what the blocks of one method read, write, lock and call. {@code Fact} in
 * src/trace/program_map.hpp has the keys. Facts only steer, so where the bytecode is unclear one is left out.
 */
final class Facts implements Opcodes {
    private static final int MAX_DEPTH = 8;

    private final ProgramMap map;
    private final Classes classes;
    private final Method method;
    /** For each instruction, which instructions made the values on the stack before it. */
    private final org.objectweb.asm.tree.analysis.Frame<SourceValue>[] frames;
    private ProgramMap.Site site;

    private Facts(ProgramMap map, Classes classes, Method method) throws AnalyzerException {
        this.map = map;
        this.classes = classes;
        this.method = method;
        frames = new Analyzer<>(new SourceInterpreter()).analyze(method.owner.name, method.node);
    }

    static void add(ProgramMap map, Classes classes, Method method) {
        Facts facts;
        try {
            facts = new Facts(map, classes, method);
        } catch (AnalyzerException e) {
            throw new UserError("the code of " + method + " is damaged: " + e.getMessage());
        }
        for (Instruction instruction : method.code().instructions()) {
            if (instruction.opcode != NOP && facts.frameAt(instruction.node) != null) {
                facts.site = map.site(instruction.site);
                facts.describe(instruction);
            }
        }
    }

    private void describe(Instruction instruction) {
        AbstractInsnNode node = instruction.node;
        switch (instruction.kind) {
            case GET, ARRAY_LOAD -> add(ProgramMap.Deed.READ, keyOf(node, 0), List.of(), isVolatile(node));
            case PUT, ARRAY_STORE, STORE -> write(keyOf(node, 0), node, 0, isVolatile(node));
            case INCREMENT -> add(ProgramMap.Deed.WRITE, local(instruction.operand), List.of(local(instruction.operand)),
                    false);
            case RETURN -> {
                if (instruction.opcode != RETURN) {
                    write("%" + symbolOf(method) + "#r", node, 0, false);
                }
            }
            case IF, IF_REFERENCE, SWITCH -> describeSides(instruction);
            case INVOKE -> describeCall(node);
            default -> {
                if (instruction.opcode == MONITORENTER || instruction.opcode == MONITOREXIT) {
                    add(instruction.opcode == MONITORENTER ? ProgramMap.Deed.LOCK : ProgramMap.Deed.UNLOCK,
                            method.owner.toString(), List.of(), false);
                } else if (instruction.opcode == NEW) {
                    offerMethods(((TypeInsnNode) node).desc);
                }
            }
        }
    }

    private void describeSides(Instruction branch) {
        boolean takesTwo = branch.opcode >= IF_ICMPEQ && branch.opcode <= IF_ACMPNE;
        Set<String> uses = usesOf(branch.node, 0, 0);
        if (takesTwo) {
            uses.addAll(usesOf(branch.node, 1, 0));
        }
        for (int side : site.successors) {
            map.addFact(new ProgramMap.Fact(ProgramMap.Deed.SIDE, side, site.line, "", uses, Long.MIN_VALUE,
                    Long.MAX_VALUE, false));
        }
    }

    private void describeCall(AbstractInsnNode node) {
        if (node instanceof InvokeDynamicInsnNode lambda) {
            if (lambda.bsmArgs.length > 1 && lambda.bsmArgs[0] instanceof Type signature
                    && lambda.bsmArgs[1] instanceof Handle body) {
                add(ProgramMap.Deed.OFFER, body.getOwner() + "." + body.getName() + body.getDesc(),
                        List.of(lambda.name + signature.getDescriptor()), false);
            }
            return;
        }
        MethodInsnNode call = (MethodInsnNode) node;
        int arguments = Type.getArgumentTypes(call.desc).length;
        if (call.owner.startsWith("java/util/concurrent/atomic/") && call.getOpcode() == INVOKEVIRTUAL) {
            String key = "*" + holderOf(call, arguments, 0);
            add(call.name.equals("get") ? ProgramMap.Deed.READ : ProgramMap.Deed.WRITE, key, List.of(), true);
        } else if (call.owner.startsWith("java/util/concurrent/locks/") && call.name.endsWith("lock")) {
            add(call.name.equals("lock") ? ProgramMap.Deed.LOCK : ProgramMap.Deed.UNLOCK, holderOf(call, 0, 0),
                    List.of(), false);
        } else if (Set.of("start", "submit", "execute", "invokeAll").contains(call.name) && targetOf(call) == null) {
            add(ProgramMap.Deed.START, "run()V", List.of(), false);
            add(ProgramMap.Deed.START, "call()Ljava/lang/Object;", List.of(), false);
        } else if (call.getOpcode() == INVOKEVIRTUAL || call.getOpcode() == INVOKEINTERFACE) {
            add(ProgramMap.Deed.DISPATCH, call.name + call.desc, usesOf(call, arguments, 0), false);
        }
        Method target = targetOf(call);
        if (target != null) {
            site.name = symbolOf(target);
            int slot = target.is(ACC_STATIC) ? 0 : 1;
            for (int i = 0; i < arguments; i++) {
                write("%" + site.name + "#" + slot, call, arguments - 1 - i, false);
                slot += Type.getArgumentTypes(call.desc)[i].getSize();
            }
        }
    }

    private void offerMethods(String type) {
        for (JavaClass each = classes.userClass(type); each != null && !each.isJdk(); each = each.superclass) {
            for (Method offered : each.methods.values()) {
                if (!offered.is(ACC_STATIC | ACC_ABSTRACT) && !offered.name.startsWith("<")) {
                    add(ProgramMap.Deed.OFFER, symbolOf(offered), List.of(offered.key), false);
                }
            }
        }
    }

    /** Of the value that far below the top of the stack. */
    private void write(String key, AbstractInsnNode node, int down, boolean isAtomic) {
        Set<AbstractInsnNode> makers = makersOf(node, down);
        Number constant = makers.size() == 1 ? Decoder.constantOf(makers.iterator().next()) : null;
        map.addFact(new ProgramMap.Fact(ProgramMap.Deed.WRITE, site.block, site.line, key, usesOf(node, down, 0),
                constant == null ? Long.MIN_VALUE : constant.longValue(),
                constant == null ? Long.MAX_VALUE : constant.longValue(), isAtomic));
    }

    private void add(ProgramMap.Deed deed, String key, Collection<String> uses, boolean isAtomic) {
        map.addFact(new ProgramMap.Fact(deed, site.block, site.line, key, uses, Long.MIN_VALUE, Long.MAX_VALUE, isAtomic));
    }

    /** The keys from which the value that far below the top of the stack was computed. */
    private Set<String> usesOf(AbstractInsnNode node, int down, int depth) {
        Set<String> uses = new TreeSet<>();
        for (AbstractInsnNode maker : depth < MAX_DEPTH ? makersOf(node, down) : Set.<AbstractInsnNode>of()) {
            int opcode = maker.getOpcode();
            String key = keyOf(maker, depth + 1);
            if (key != null) {
                uses.add(key);
            } else if (opcode >= DUP && opcode <= DCMPG || opcode == CHECKCAST || opcode == INSTANCEOF) {
                uses.addAll(usesOf(maker, 0, depth + 1));
                if (Decoder.kindOf(opcode) == Instruction.Kind.BINARY) {
                    uses.addAll(usesOf(maker, 1, depth + 1));
                }
            }
        }
        return uses;
    }

    /** The place that an instruction loads or stores, or null. */
    private String keyOf(AbstractInsnNode node, int depth) {
        int opcode = node.getOpcode();
        if (node instanceof FieldInsnNode field) {
            return (opcode <= PUTSTATIC ? "@" : "") + field.owner.replace('/', '.') + "." + field.name;
        } else if (node instanceof VarInsnNode variable) {
            return local(variable.var);
        } else if (node instanceof MethodInsnNode call) {
            boolean isAtomic = call.owner.startsWith("java/util/concurrent/atomic/") && opcode == INVOKEVIRTUAL;
            return isAtomic ? "*" + holderOf(call, Type.getArgumentTypes(call.desc).length, depth)
                    : targetOf(call) == null ? null : "%" + symbolOf(targetOf(call)) + "#r";
        }
        boolean loads = opcode >= IALOAD && opcode <= SALOAD;
        return loads || opcode >= IASTORE && opcode <= SASTORE ? "*" + holderOf(node, loads ? 1 : 2, depth) : null;
    }

    private String holderOf(AbstractInsnNode node, int down, int depth) {
        return usesOf(node, down, depth).stream().findFirst().orElse("new");
    }

    private String local(int slot) {
        return "%" + symbolOf(method) + (slot < method.argumentSlots ? "#" : "/") + slot;
    }

    private boolean isVolatile(AbstractInsnNode node) {
        JavaClass owner = node instanceof FieldInsnNode named ? classes.userClass(named.owner) : null;
        Field field = owner == null ? null : owner.findField(((FieldInsnNode) node).name, null);
        return field != null && (field.isVolatile || field.racesQuietly);
    }

    /** Null unless it is the user's. */
    private Method targetOf(MethodInsnNode call) {
        JavaClass owner = classes.userClass(call.owner);
        Method target = owner == null ? null : owner.findMethod(call.name + call.desc);
        return target == null || target.owner.isJdk() ? null : target;
    }

    private static String symbolOf(Method named) {
        return named.owner.name + "." + named.key;
    }

    private Set<AbstractInsnNode> makersOf(AbstractInsnNode node, int down) {
        org.objectweb.asm.tree.analysis.Frame<SourceValue> frame = frameAt(node);
        return frame.getStack(frame.getStackSize() - 1 - down).insns;
    }

    /** Null where no path leads. */
    private org.objectweb.asm.tree.analysis.Frame<SourceValue> frameAt(AbstractInsnNode node) {
        return frames[method.node.instructions.indexOf(node)];
    }
}
