package heddle.vm;

import heddle.program.Field;
import java.util.HashMap;
import java.util.Map;

/**
 * The statements of a JUnit test that repeats a run of an entry method. They use the helpers that
 * src/runner/java/junit_source.cpp puts in the same class, and so reach private members too.
 */
public final class TestScript {
    /** Where a parameter of the entry goes. */
    public static final String ARGUMENT = "arguments.add(%s);";
    public static final String STRING_ARGUMENT = "arguments.add(new String((char[]) %s));";

    private final StringBuilder statements = new StringBuilder("List<Object> arguments = new ArrayList<>();\n");
    private final Map<Obj, String> names = new HashMap<>();
    private boolean isRepeatable = true;
    private String result;

    /** Empty if source cannot repeat the run. */
    String finish(String call, Run run) {
        if (!isRepeatable || run.scheduler.threadCount() > 1) {
            return "";
        }
        return statements + (result == null ? call : "assertEquals(" + result + ", " + call + ")") + ";\n";
    }

    /** The program asked for an input itself, which a test cannot supply. */
    public void giveUp() {
        isRepeatable = false;
    }

    public void setResult(char type, long value) {
        result = literal(type, value);
    }

    public void assign(String place, char type, long value) {
        statements.append(place.replace("%s", literal(type, value))).append('\n');
    }

    public void assign(String place, Obj object) {
        statements.append(place.replace("%s", object == null ? "null" : names.get(object))).append('\n');
    }

    void declare(Obj object) {
        String name = "object" + (names.size() + 1);
        names.put(object, name);
        String making = object.type.isArray() ? "array(\"" + object.type + "\", " + object.length() + ")"
                : "blank(\"" + object.type + "\")";
        statements.append("Object " + name + " = " + making + ";\n");
    }

    String placeOf(Obj object, Field field) {
        return "set(" + names.get(object) + ", \"" + field.owner + "\", \"" + field.node.name + "\", %s);";
    }

    String placeOf(Obj array, int index) {
        return "Array.set(" + names.get(array) + ", " + index + ", %s);";
    }

    private static String literal(char type, long value) {
        return switch (type) {
            case 'Z' -> String.valueOf(value != 0);
            case 'B' -> "(byte) " + value;
            case 'C' -> "(char) " + value;
            case 'S' -> "(short) " + value;
            case 'J' -> value + "L";
            case 'F' -> Float.isFinite(Float.intBitsToFloat((int) value)) ? Float.intBitsToFloat((int) value) + "f"
                    : "Float.intBitsToFloat(" + value + ")";
            case 'D' -> Double.isFinite(Double.longBitsToDouble(value)) ? String.valueOf(Double.longBitsToDouble(value))
                    : "Double.longBitsToDouble(" + value + "L)";
            default -> String.valueOf(value);
        };
    }
}
