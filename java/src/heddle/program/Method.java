package heddle.program;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodNode;

/** A method. Its code is decoded when it is first needed. */
public final class Method {
    // How Type.getArgumentsAndReturnSizes packs its result.
    private static final int RESULT_BITS = 2;
    private static final int RESULT_MASK = (1 << RESULT_BITS) - 1;

    public final JavaClass owner;
    public final String name;
    public final String descriptor;
    /** The name and descriptor, by which one method overrides another. */
    public final String key;
    public final int access;
    /** Slots of the arguments, with the receiver. */
    public final int argumentSlots;
    public final int resultSlots;
    /** For a method of the JDK, the node has instructions only once the method has been decoded. */
    public final MethodNode node;
    /** Whether this is one of heddle's models, wherever it has been put. */
    public boolean isModel;
    /** Whether a call of this method only uses the JDK's caches. */
    public final boolean isCacheCall;
    /** For such a method, the address that is watched if its calls are exposed. Zero until that is first needed. */
    public long exposureAddress;
    /** What the machine runs in the method's place, once the machine has looked. */
    public Object intrinsic;
    /** Whether it can be a part of an operation of a synchroniser. Null until the machine has looked. */
    public Boolean canBeInOperation;
    // What Stubs has written for the method.
    Method reflectiveStub;
    final Method[] forwardingStubs = new Method[2];
    /** For one call's own copy of a polymorphic method, where that call is. */
    Method caller;
    String place;
    private Code code;

    Method(JavaClass owner, MethodNode node) {
        this.owner = owner;
        this.node = node;
        name = node.name;
        descriptor = node.desc;
        key = name + descriptor;
        access = node.access;
        int sizes = Type.getArgumentsAndReturnSizes(descriptor);
        argumentSlots = (sizes >> RESULT_BITS) - (is(Opcodes.ACC_STATIC) ? 1 : 0);
        resultSlots = sizes & RESULT_MASK;
        isCacheCall = owner.isJdk() && JdkCaches.isCacheCall(owner, name);
    }

    public boolean is(int flags) {
        return (access & flags) != 0;
    }

    public boolean isPolymorphic() {
        return caller != null;
    }

    /** Names an instruction among those of the method's class. */
    String placeAt(int position) {
        return Integer.toHexString(key.hashCode()) + "$" + position;
    }

    public Code code() {
        if (code == null) {
            code = new Decoder(this, owner.bodyOf(this), null).decode();
        }
        return code;
    }

    void map(Mapper mapper) {
        code = new Decoder(this, node, mapper).decode();
    }

    @Override
    public String toString() {
        return owner + "." + name;
    }
}
