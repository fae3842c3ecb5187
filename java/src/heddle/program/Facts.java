package heddle.program;

import heddle.wire.ProgramMap;
import heddle.wire.ProgramMap.FactKind;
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
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/**
 * Tells guided search what the blocks of one method read, write, lock and call. {@code Fact} in
 * src/trace/program_map.hpp has the keys. Facts only steer, so where the bytecode is unclear one is left out.
 */
final class Facts implements Opcodes {
    /** How far back the computation of a value is traced. */
    private static final int MAX_DEPTH = 8;
    private static final Set<String> STARTS_THREAD = Set.of("start", "submit", "execute", "invokeAll");

    private final ProgramMap map;
    private final Classes classes;
    private final Method method;
    /** For each instruction, which instructions made the values on the stack before it. */
    private final Frame<SourceValue>[] frames;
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
            case GET, ARRAY_LOAD -> add(FactKind.READ, keyOf(node, 0), List.of(), cannotRace(node));
            case PUT, ARRAY_STORE, STORE -> write(keyOf(node, 0), node, 0, cannotRace(node));
            case INCREMENT -> add(FactKind.WRITE, local(instruction.operand), List.of(local(instruction.operand)),
                    false);
            case RETURN -> {
                if (instruction.opcode != RETURN) {
                    write(resultOf(method), node, 0, false);
                }
            }
            case IF, IF_REFERENCE, SWITCH -> describeSides(instruction);
            case INVOKE -> describeCall(node);
            default -> {
                if (instruction.opcode == MONITORENTER || instruction.opcode == MONITOREXIT) {
                    add(instruction.opcode == MONITORENTER ? FactKind.LOCK : FactKind.UNLOCK,
                            method.owner.toString(), List.of(), false);
                } else if (instruction.opcode == NEW) {
                    offerMethods(((TypeInsnNode) node).desc);
                }
            }
        }
    }

    private void describeSides(Instruction branch) {
        Set<String> uses = usesOf(branch.node, 0, 0);
        if (Bytecodes.comparesTwoValues(branch.opcode)) {
            uses.addAll(usesOf(branch.node, 1, 0));
        }
        for (int side : site.successors) {
            map.addFact(new ProgramMap.Fact(FactKind.SIDE, side, site.line, "", uses, Long.MIN_VALUE,
                    Long.MAX_VALUE, false));
        }
    }

    private void describeCall(AbstractInsnNode node) {
        if (node instanceof InvokeDynamicInsnNode lambda) {
            if (lambda.bsmArgs.length > 1 && lambda.bsmArgs[0] instanceof Type signature
                    && lambda.bsmArgs[1] instanceof Handle body) {
                add(FactKind.OFFER, body.getOwner() + "." + body.getName() + body.getDesc(),
                        List.of(lambda.name + signature.getDescriptor()), false);
            }
            return;
        }
        MethodInsnNode call = (MethodInsnNode) node;
        int arguments = Type.getArgumentTypes(call.desc).length;
        if (isAtomicOperation(call)) {
            String key = "*" + holderOf(call, arguments, 0);
            add(call.name.equals("get") ? FactKind.READ : FactKind.WRITE, key, List.of(), true);
        } else if (call.owner.startsWith("java/util/concurrent/locks/") && call.name.endsWith("lock")) {
            add(call.name.equals("lock") ? FactKind.LOCK : FactKind.UNLOCK, holderOf(call, 0, 0),
                    List.of(), false);
        } else if (STARTS_THREAD.contains(call.name) && targetOf(call) == null) {
            add(FactKind.START, "run()V", List.of(), false);
            add(FactKind.START, "call()Ljava/lang/Object;", List.of(), false);
        } else if (call.getOpcode() == INVOKEVIRTUAL || call.getOpcode() == INVOKEINTERFACE) {
            add(FactKind.DISPATCH, call.name + call.desc, usesOf(call, arguments, 0), false);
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
                    add(FactKind.OFFER, symbolOf(offered), List.of(offered.key), false);
                }
            }
        }
    }

    /** Adds a write of the value that far below the top of the stack. */
    private void write(String key, AbstractInsnNode node, int down, boolean isAtomic) {
        Set<AbstractInsnNode> producers = producersOf(node, down);
        Number constant = producers.size() == 1 ? Bytecodes.constantOf(producers.iterator().next()) : null;
        map.addFact(new ProgramMap.Fact(FactKind.WRITE, site.block, site.line, key, usesOf(node, down, 0),
                constant == null ? Long.MIN_VALUE : constant.longValue(),
                constant == null ? Long.MAX_VALUE : constant.longValue(), isAtomic));
    }

    private void add(FactKind kind, String key, Collection<String> uses, boolean isAtomic) {
        map.addFact(new ProgramMap.Fact(kind, site.block, site.line, key, uses, Long.MIN_VALUE, Long.MAX_VALUE, isAtomic));
    }

    /** The keys from which the value that far below the top of the stack was computed. */
    private Set<String> usesOf(AbstractInsnNode node, int down, int depth) {
        Set<String> uses = new TreeSet<>();
        if (depth >= MAX_DEPTH) {
            return uses;
        }
        for (AbstractInsnNode producer : producersOf(node, down)) {
            int opcode = producer.getOpcode();
            String key = keyOf(producer, depth + 1);
            if (key != null) {
                uses.add(key);
            } else if (Bytecodes.computesFromOperands(opcode)) {
                uses.addAll(usesOf(producer, 0, depth + 1));
                if (Bytecodes.kindOf(opcode) == Instruction.Kind.BINARY) {
                    uses.addAll(usesOf(producer, 1, depth + 1));
                }
            }
        }
        return uses;
    }

    /** The place that an instruction loads or stores, or null. */
    private String keyOf(AbstractInsnNode node, int depth) {
        int opcode = node.getOpcode();
        if (node instanceof FieldInsnNode field) {
            boolean isStatic = opcode == GETSTATIC || opcode == PUTSTATIC;
            return (isStatic ? "@" : "") + field.owner.replace('/', '.') + "." + field.name;
        }
        if (node instanceof VarInsnNode variable) {
            return local(variable.var);
        }
        if (node instanceof MethodInsnNode call) {
            if (isAtomicOperation(call)) {
                return "*" + holderOf(call, Type.getArgumentTypes(call.desc).length, depth);
            }
            Method target = targetOf(call);
            return target == null ? null : resultOf(target);
        }
        // The array lies below the index, and below the value that is stored.
        if (Bytecodes.loadsElement(opcode)) {
            return "*" + holderOf(node, 1, depth);
        }
        return Bytecodes.storesElement(opcode) ? "*" + holderOf(node, 2, depth) : null;
    }

    private static boolean isAtomicOperation(MethodInsnNode call) {
        return call.owner.startsWith("java/util/concurrent/atomic/") && call.getOpcode() == INVOKEVIRTUAL;
    }

    private static String resultOf(Method function) {
        return "%" + symbolOf(function) + "#r";
    }

    /** The key from which the object that far below the top of the stack was loaded. */
    private String holderOf(AbstractInsnNode node, int down, int depth) {
        return usesOf(node, down, depth).stream().findFirst().orElse("new");
    }

    private String local(int slot) {
        return "%" + symbolOf(method) + (slot < method.argumentSlots ? "#" : "/") + slot;
    }

    private boolean cannotRace(AbstractInsnNode node) {
        JavaClass owner = node instanceof FieldInsnNode named ? classes.userClass(named.owner) : null;
        Field field = owner == null ? null : owner.findField(((FieldInsnNode) node).name, null);
        return field != null && (field.isVolatile || field.hasBenignRaces);
    }

    /** Null unless the callee is the user's. */
    private Method targetOf(MethodInsnNode call) {
        JavaClass owner = classes.userClass(call.owner);
        Method target = owner == null ? null : owner.findMethod(call.name + call.desc);
        return target == null || target.owner.isJdk() ? null : target;
    }

    private static String symbolOf(Method named) {
        return named.owner.name + "." + named.key;
    }

    private Set<AbstractInsnNode> producersOf(AbstractInsnNode node, int down) {
        Frame<SourceValue> frame = frameAt(node);
        return frame.getStack(frame.getStackSize() - 1 - down).insns;
    }

    /** Null where no path leads. */
    private Frame<SourceValue> frameAt(AbstractInsnNode node) {
        return frames[method.node.instructions.indexOf(node)];
    }
}
