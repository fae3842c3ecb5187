package heddle.models;

import java.io.InputStream;
import java.io.PrintStream;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;

/** The clock is virtual, the streams lead to the trace, and the properties are a few of the JVM's own. */
@ModelOf("java.lang.System")
final class SystemModel {
    private static final long NANOS_PER_MILLI = 1_000_000;
    /** HotSpot counts from the machine's start, so programs take 0 for long ago. */
    private static final long UPTIME_NANOS = 1_000_000 * NANOS_PER_MILLI;

    // The JDK's own, which are final there.
    private static InputStream in = new NoInput();
    private static PrintStream out = (PrintStream) Vm.blank(Console.class);
    private static PrintStream err = (PrintStream) Vm.blank(Console.class);
    /** Null unless the program has set a table of properties. */
    private static Properties replaced;

    static {
        setJavaLangAccess();
    }

    private SystemModel() {}

    private static native void setJavaLangAccess();

    public static void setIn(InputStream stream) {
        in = stream;
    }

    public static void setOut(PrintStream stream) {
        out = stream;
    }

    public static void setErr(PrintStream stream) {
        err = stream;
    }

    @SuppressWarnings("removal")
    public static SecurityManager getSecurityManager() {
        return null;
    }

    @SuppressWarnings("removal")
    public static void setSecurityManager(SecurityManager manager) {
        if (manager != null) {
            Vm.cutAtOperation("a security manager");
        }
    }

    public static String mapLibraryName(String name) {
        return "lib" + Objects.requireNonNull(name) + ".so";
    }

    public static long nanoTime() {
        return UPTIME_NANOS + Vm.readClock();
    }

    public static long currentTimeMillis() {
        return Vm.startMillis() + Vm.readClock() / NANOS_PER_MILLI;
    }

    public static String lineSeparator() {
        return "\n";
    }

    public static Properties getProperties() {
        Jvm.noteSurroundings();
        return replaced != null ? replaced : SystemProperties.ALL;
    }

    public static void setProperties(Properties properties) {
        replaced = properties != null ? properties : SystemProperties.initial();
    }

    public static String getProperty(String key) {
        String value = getProperties().getProperty(checked(key));
        Jvm.noteProperty(key, false);
        // The host's other properties, such as its class path, describe heddle.
        if (value == null && !Vm.hostProperty(key).isEmpty() && !Jvm.isCalledByJdk()) {
            Vm.cutAtOperation("a property that says how or where the program was started");
        }
        return value;
    }

    public static String getProperty(String key, String otherwise) {
        String value = getProperty(key);
        return value != null ? value : otherwise;
    }

    public static String setProperty(String key, String value) {
        Jvm.noteProperty(key, true);
        return (String) getProperties().setProperty(checked(key), value);
    }

    public static String clearProperty(String key) {
        return (String) getProperties().remove(checked(key));
    }

    private static String checked(String key) {
        if (key.isEmpty()) {
            throw new IllegalArgumentException("key can't be empty");
        }
        return key;
    }

    public static String getenv(String name) {
        return Vm.hostVariable(Objects.requireNonNull(name));
    }

    public static Map<String, String> getenv() {
        Map<String, String> variables = new HashMap<>();
        for (String name : Jvm.variableNames()) {
            if (getenv(name) != null) {
                variables.put(name, getenv(name));
            }
        }
        return Collections.unmodifiableMap(variables);
    }
}
