package heddle.natives;

import heddle.program.Field;
import heddle.program.Method;
import heddle.vm.Call;
import heddle.vm.Exceptions;
import heddle.vm.Intrinsic;
import heddle.vm.Obj;
import heddle.vm.Strings;
import heddle.wire.AssumptionKind;
import heddle.wire.Op;
import java.util.ArrayList;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Joins, formats and prints text without looking into it, so that logging an input costs no path and no gap. */
final class TextNatives {
    private static final int MAX_OUTPUT = 1 << 20;
    private static final int UNKNOWN_LINE = -1;
    /** Conversions that need more of an object than its text, or the time zone. */
    private static final Pattern NEEDS_OBJECT = Pattern.compile("%[^a-zA-Z]*[hHtT]");
    private static final Pattern SPECIFIER =
            Pattern.compile("%(?:(?<position>\\d{1,9})[$])?(?<flags>[-#+ 0,(<]*)[\\d.]*(?<conversion>[a-zA-Z%])");
    private static final int CODE_POINT_COUNT = Character.MAX_CODE_POINT + 1;
    private static final Set<String> CODE_POINT_BOXES = Set.of("java/lang/Byte", "java/lang/Short", "java/lang/Integer");

    /** A specifier of a format, and the position of its argument, from 0. */
    private record Use(char conversion, int position) {}

    private TextNatives() {}

    static Intrinsic find(String name) {
        return switch (name) {
            case "concat" -> TextNatives::concat;
            case "format" -> TextNatives::format;
            case "isFormattedAsText" -> TextNatives::isFormattedAsText;
            case "print" -> TextNatives::print;
            case "hostProperty" -> TextNatives::hostProperty;
            case "hostVariable" -> call -> {
                call.run.trace.addAssumption(AssumptionKind.SAME_SURROUNDINGS);
                call.give(hostVariable(call.text(0)));
            };
            case "frameCount" -> call -> call.give(call.object(0).peer instanceof Exceptions.Origin origin
                    ? origin.methods().size() : 0);
            case "frameClass" -> call -> call.give(methodOfFrame(call).owner.toString());
            case "frameMethod" -> call -> call.give(methodOfFrame(call).name);
            case "frameFile" -> call -> call.give(methodOfFrame(call).owner.file().node.sourceFile);
            case "frameLine" -> TextNatives::frameLine;
            default -> null;
        };
    }

    /** The default locale comes from the properties too. */
    private static void hostProperty(Call call) {
        call.run.trace.addAssumption(AssumptionKind.SAME_SURROUNDINGS);
        call.run.trace.addAssumption(AssumptionKind.ENGLISH_LOCALE);
        call.give(System.getProperty(call.text(0), ""));
    }

    /** The engine may have given the JVM another locale than the user's; see src/runner/java/jvm.hpp. */
    private static String hostVariable(String name) {
        String usersLocale = System.getProperty("heddle.LC_ALL");
        if (usersLocale == null || !name.equals("LC_ALL")) {
            return System.getenv(name);
        }
        return usersLocale.isEmpty() ? null : usersLocale;
    }

    private static Exceptions.Origin originOf(Call call) {
        return (Exceptions.Origin) call.object(0).peer;
    }

    private static void frameLine(Call call) {
        int line = originOf(call).lines().get(call.rawInt(1));
        call.give(line != 0 ? line : UNKNOWN_LINE);
    }

    static Method methodOfFrame(Call call) {
        return originOf(call).methods().get(call.rawInt(1));
    }

    static void give(Call call, String text, boolean dependsOnInputs) {
        Strings strings = call.run.machine.strings;
        call.give(dependsOnInputs ? strings.makeOpaque(call.run, text) : strings.make(call.run, text));
    }

    static void intern(Call call) {
        Strings strings = call.run.machine.strings;
        Obj canonical = strings.intern(call.text(0));
        strings.noteInterned(call.run, call.object(0), canonical);
        call.give(canonical);
    }

    private static void concat(Call call) {
        Strings strings = call.run.machine.strings;
        Obj left = call.object(0);
        Obj right = call.object(1);
        boolean isOpaque = strings.isOpaque(left) || strings.isOpaque(right);
        if (!isOpaque && (strings.dependsOnInputs(left) || strings.dependsOnInputs(right))) {
            call.passTo(left.type.methods.get("concat(Ljava/lang/String;)Ljava/lang/String;"));
        } else {
            give(call, strings.read(left) + strings.read(right), isOpaque);
        }
    }

    private static void print(Call call) {
        StringBuilder output = call.run.trace.output;
        if (!call.run.test.recording().explain()) {
            return;
        }
        output.append(call.run.machine.strings.read(call.object(0)));
        // The end of the output says most about a failure.
        if (output.length() > 2 * MAX_OUTPUT) {
            call.run.trace.keepEndOfOutput(MAX_OUTPUT);
        }
    }

    /** Each argument is null, a string or a box. Gives null if the JDK's own formatter has to do the work. */
    private static void format(Call call) {
        Strings strings = call.run.machine.strings;
        Object[] objects = call.object(1).refs;
        Object[] arguments = new Object[objects.length];
        boolean dependsOnInputs = false;
        for (int i = 0; i < objects.length; i++) {
            if (objects[i] instanceof Obj object) {
                boolean isString = object.type.name.equals("java/lang/String");
                arguments[i] = isString ? strings.read(object) : unbox(object);
                dependsOnInputs |= isString ? strings.dependsOnInputs(object) : object.refs[object.slotOf("value")] != null;
            }
        }
        if (NEEDS_OBJECT.matcher(call.text(0).replace("%%", "")).find()) {
            return;
        }
        if (dependsOnInputs) {
            checkCodePoints(call, objects);
        }
        call.run.trace.addAssumption(AssumptionKind.ENGLISH_LOCALE);
        try {
            give(call, String.format(Locale.US, call.text(0), arguments), dependsOnInputs);
        } catch (IllegalFormatException e) {
            call.give((Obj) null);
        }
    }

    /** Branches on whether each number that goes to a {@code %c} is a character, since the formatter throws if not. */
    private static void checkCodePoints(Call call, Object[] arguments) {
        for (Use use : usesIn(call.text(0))) {
            if (use.conversion() == 'c' && use.position() >= 0 && use.position() < arguments.length
                    && arguments[use.position()] instanceof Obj box && CODE_POINT_BOXES.contains(box.type.name)) {
                int slot = box.slotOf("value");
                call.run.symbols.check(Op.ULT, Integer.SIZE, box.values[slot], box.refs[slot], CODE_POINT_COUNT, null);
            }
        }
    }

    /** Whether one {@code %s} takes the argument, and nothing else does. */
    private static void isFormattedAsText(Call call) {
        List<Use> uses = usesIn(call.text(0)).stream().filter(use -> use.position() == call.rawInt(1)).toList();
        call.give(uses.size() == 1 && uses.get(0).conversion() == 's');
    }

    private static List<Use> usesIn(String format) {
        List<Use> uses = new ArrayList<>();
        int next = 0;
        int position = -1;
        for (Matcher each = SPECIFIER.matcher(format); each.find();) {
            char conversion = Character.toLowerCase(each.group("conversion").charAt(0));
            if (conversion == '%' || conversion == 'n') {
                continue;
            }
            if (each.group("position") != null) {
                position = Integer.parseInt(each.group("position")) - 1;
            } else if (!each.group("flags").contains("<")) {
                position = next;
                next++;
            }
            uses.add(new Use(conversion, position));
        }
        return uses;
    }

    static Object unbox(Obj box) {
        Field field = box.type.findField("value", null);
        long bits = box.values[field.slot];
        return switch (field.type) {
            case 'Z' -> Boolean.valueOf(bits != 0);
            case 'B' -> Byte.valueOf((byte) bits);
            case 'C' -> Character.valueOf((char) bits);
            case 'S' -> Short.valueOf((short) bits);
            case 'I' -> Integer.valueOf((int) bits);
            case 'F' -> Float.valueOf(Float.intBitsToFloat((int) bits));
            case 'D' -> Double.valueOf(Double.longBitsToDouble(bits));
            default -> Long.valueOf(bits);
        };
    }
}
