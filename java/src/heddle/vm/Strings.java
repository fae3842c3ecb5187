package heddle.vm;

import heddle.program.Classes;
import heddle.program.JavaClass;
import heddle.program.NotFollowed;
import java.util.HashMap;
import java.util.Map;

/** Carries strings between heddle and the program. */
public final class Strings {
    // The values of String.coder. UTF-16 is little-endian here.
    private static final int LATIN1 = 0;
    private static final int UTF16 = 1;
    private static final char MAX_LATIN1 = 0xff;

    private final JavaClass type;
    private final JavaClass byteArray;
    private final int valueSlot;
    private final int coderSlot;
    private final Map<String, Obj> interned = new HashMap<>();

    Strings(Classes classes) {
        type = classes.named("java/lang/String");
        byteArray = classes.named("[B");
        valueSlot = type.findField("value", null).slot;
        coderSlot = type.findField("coder", null).slot;
    }

    public Obj intern(String text) {
        Obj string = interned.get(text);
        if (string == null) {
            string = fill(Obj.constant(type, type.instanceSlots, "string " + text),
                    Obj.constant(byteArray, sizeOf(text), "bytes " + text), text);
            interned.put(text, string);
        }
        return string;
    }

    /**
     * A JVM makes the string itself the canonical one, unless some class has used such a literal already. heddle cannot
     * know that, and gives another object. The string's peer remembers which.
     */
    public void noteInterned(Run run, Obj string, Obj canonical) {
        boolean isCopyOfCanonical = string.refs[valueSlot] == canonical.refs[valueSlot];
        if (!isCopyOfCanonical && !run.isInitializer) {
            run.machine.persistentHeap.touch(string);
            string.peer = canonical;
        }
    }

    /**
     * For two objects that {@code ==} finds to differ. The JDK goes on to compare the text of strings. A library cannot know
     * what its program has interned, so it has to be right either way, and the run goes on.
     */
    void requireKnownToDiffer(Run run, Obj left, Obj right) {
        JavaClass asker = run.current.frame.method.owner;
        if (left.type != type || left.peer != right && right.peer != left || asker.isJdk()) {
            return;
        }
        NotFollowed doubt = NotFollowed.operation("whether String.intern returns the string that it is called on");
        if (asker.origin == JavaClass.Origin.USER) {
            throw doubt;
        }
        run.addGap(doubt.gap);
    }

    public Obj make(Run run, String text) {
        return text == null ? null : fill(run.allocate(type), run.allocate(byteArray, sizeOf(text)), text);
    }

    /** A string that depends on inputs in a way that is not followed. It can be printed, but not looked into. */
    public Obj makeOpaque(Run run, String text) {
        Obj string = make(run, text);
        string.refs[valueSlot] = new Deferred.OpaqueText((Obj) string.refs[valueSlot]);
        return string;
    }

    public boolean isOpaque(Obj string) {
        return string.refs[valueSlot] instanceof Deferred;
    }

    public boolean dependsOnInputs(Obj string) {
        if (!(string.refs[valueSlot] instanceof Obj bytes) || string.refs[coderSlot] != null) {
            return true;
        }
        for (Object ref : bytes.refs) {
            if (ref != null) {
                return true;
            }
        }
        return false;
    }

    /** The string's text under this run's inputs; null for null. */
    public String read(Obj string) {
        if (string == null) {
            return null;
        }
        Object value = string.refs[valueSlot];
        long[] bytes = (value instanceof Deferred.OpaqueText opaque ? opaque.bytes() : (Obj) value).values;
        boolean isWide = string.values[coderSlot] == UTF16;
        char[] text = new char[isWide ? bytes.length / 2 : bytes.length];
        for (int i = 0; i < text.length; i++) {
            text[i] = isWide ? charOf(bytes[2 * i], bytes[2 * i + 1]) : charOf(bytes[i], 0);
        }
        return new String(text);
    }

    private static char charOf(long lowByte, long highByte) {
        return (char) (highByte << Byte.SIZE | Byte.toUnsignedLong((byte) lowByte));
    }

    /** In bytes. */
    private static int sizeOf(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > MAX_LATIN1) {
                return 2 * text.length();
            }
        }
        return text.length();
    }

    private Obj fill(Obj string, Obj bytes, String text) {
        boolean isWide = bytes.length() > text.length();
        for (int i = 0; i < text.length(); i++) {
            if (isWide) {
                bytes.values[2 * i] = (byte) text.charAt(i);
                bytes.values[2 * i + 1] = (byte) (text.charAt(i) >> Byte.SIZE);
            } else {
                bytes.values[i] = (byte) text.charAt(i);
            }
        }
        bytes.isFrozen = true;
        string.isFrozen = true;
        string.refs[valueSlot] = bytes;
        string.values[coderSlot] = isWide ? UTF16 : LATIN1;
        return string;
    }
}
