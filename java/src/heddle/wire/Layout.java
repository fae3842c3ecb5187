package heddle.wire;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * The offsets, sizes and codes of src/trace/channel.hpp. The engine's compiler works them out and the engine
 * passes them in (src/runner/java/wire_layout.cpp), so none is written down twice.
 */
final class Layout {
    private static final Map<String, Long> NUMBERS = new HashMap<>();

    static {
        for (String entry : System.getProperty("heddle.layout").split(",")) {
            int equals = entry.indexOf('=');
            NUMBERS.put(entry.substring(0, equals), Long.parseLong(entry.substring(equals + 1)));
        }
    }

    private Layout() {}

    /** An offset from the start of the channel, which is larger than an int can span. */
    static long offset(String name) {
        Long number = NUMBERS.get(name);
        if (number == null) {
            throw new IllegalStateException("the engine's layout has no " + name);
        }
        return number;
    }

    static int number(String name) {
        return Math.toIntExact(offset(name));
    }

    /** The value of the C++ enumerator that has the constant's name. */
    static int code(String type, Enum<?> constant) {
        return number(type + "." + constant.name().toLowerCase(Locale.ROOT));
    }

    static int[] codes(String type, Enum<?>[] constants) {
        int[] codes = new int[constants.length];
        for (int i = 0; i < codes.length; i++) {
            codes[i] = code(type, constants[i]);
        }
        return codes;
    }

    /** By a name such as {@code Event.footprint.size}. */
    static Member member(String name) {
        return new Member(number(name), number(name + ":size"));
    }
}
