package heddle.program;

import org.objectweb.asm.tree.AbstractInsnNode;

/** One decoded instruction, with room for what the machine learns as it links it. */
public final class Instruction {
    /** The families that the interpreter tells apart first. */
    public enum Kind {
        NOTHING, CONSTANT, OBJECT_CONSTANT, LOAD, STORE, INCREMENT, STACK, BINARY, UNARY, GOTO, IF, IF_REFERENCE,
        SWITCH, RETURN, GET, PUT, ARRAY_LOAD, ARRAY_STORE, INVOKE, OBJECT, UNKNOWN,
        /** Added at the start of each block of the user's code. */
        BLOCK,
        /** Added at the head of each loop. */
        LOOP,
    }

    public final Kind kind;
    public final int opcode;
    public final AbstractInsnNode node;
    /** A local's index, or a jump's target. */
    public int operand;
    /** The slots of the value that it moves or of its left operand. */
    public int slots;
    public long constant;
    /** For a switch, the keys in order, and the target of each; the default is in {@link #operand}. */
    public int[] keys;
    public int[] targets;
    public int line;
    /** Zero outside the user's code. */
    public int site;
    /** The site that names the field that it uses. */
    public int object;
    /** For a call of the user's, the variable that receives its result. */
    public String resultName = "";

    /** The field, method, class or constant that it names. */
    public Object link;
    /** The class that it last met, and for a call, that class's method. */
    public JavaClass seen;
    public Method target;

    Instruction(Kind kind, int opcode, AbstractInsnNode node) {
        this.kind = kind;
        this.opcode = opcode;
        this.node = node;
    }
}
