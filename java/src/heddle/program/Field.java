package heddle.program;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldNode;

/** A field, and the slot that holds it in its object or among its class's statics. */
public final class Field {
    public final JavaClass owner;
    public final FieldNode node;
    public final int slot;
    /** The descriptor's letter, and L for an array too. */
    public final char type;
    public final boolean isStatic;
    public final boolean isVolatile;
    /** A cache whose every value means the same, so that its accesses need no attention at all. */
    public final boolean isUntracked;
    /** Its races are benign by design. Their orders are explored, but they are no finding. */
    public final boolean racesQuietly;

    Field(JavaClass owner, FieldNode node, int slot) {
        this.owner = owner;
        this.node = node;
        this.slot = slot;
        type = letterOf(node.desc);
        isStatic = (node.access & Opcodes.ACC_STATIC) != 0;
        isVolatile = (node.access & Opcodes.ACC_VOLATILE) != 0;
        isUntracked = Jdk.isUntracked(owner.name, node.name);
        racesQuietly = (node.access & Opcodes.ACC_FINAL) != 0 || owner.isJdk() && Jdk.isViewCache(node.name);
    }

    public static char letterOf(String descriptor) {
        return descriptor.charAt(0) == '[' ? 'L' : descriptor.charAt(0);
    }

    /** How many slots of a frame a value takes. */
    public static int slotsOf(char type) {
        return type == 'J' || type == 'D' ? 2 : type == 'V' ? 0 : 1;
    }
}
