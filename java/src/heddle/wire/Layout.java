package heddle.wire;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * The offsets, sizes and codes of src/trace/channel.hpp. The engine's compiler works them out and the engine
 * passes them in, so none is written down twice.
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

    static long offset(String name) {
        Long number = NUMBERS.get(name);
        if (number == null) {
            throw new IllegalStateException("the engine's layout has no " + name);
        }
        return number;
    }

    static int of(String name) {
        return Math.toIntExact(offset(name));
    }

    static byte code(String type, Enum<?> constant) {
        return (byte) of(type + "." + constant.name().toLowerCase(Locale.ROOT));
    }

    /** Where each of a record's fields is, in the order in which they are named. */
    static int[] fields(String record, String names) {
        String[] each = names.split(" ");
        int[] offsets = new int[each.length];
        for (int i = 0; i < each.length; i++) {
            offsets[i] = of(record + "." + each[i]);
        }
        return offsets;
    }
}
