package heddle.models;

import java.util.Formattable;
import java.util.Formatter;
import java.util.Locale;

/** String concatenation and formats. */
final class Text {
    static boolean isDefaultLocaleChanged;

    private Text() {}

    static String append(String text, Object value) {
        // A toString that returns null gives "null" too.
        return Vm.concat(text, String.valueOf((Object) String.valueOf(value)));
    }

    static String append(String text, boolean value) {
        return Vm.concat(text, String.valueOf(value));
    }

    static String append(String text, char value) {
        return Vm.concat(text, String.valueOf(value));
    }

    static String append(String text, int value) {
        return Vm.concat(text, String.valueOf(value));
    }

    static String append(String text, long value) {
        return Vm.concat(text, String.valueOf(value));
    }

    static String append(String text, float value) {
        return Vm.concat(text, String.valueOf(value));
    }

    static String append(String text, double value) {
        return Vm.concat(text, String.valueOf(value));
    }

    static String format(Locale locale, String format, Object[] arguments) {
        String text = isEnglish(locale) ? formatByMachine(format, arguments) : null;
        if (text != null) {
            return text;
        }
        return (locale != null ? new Formatter(locale) : new Formatter()).format(format, arguments).toString();
    }

    /** Null stands for the default. */
    private static boolean isEnglish(Locale locale) {
        if (locale == null) {
            return !isDefaultLocaleChanged;
        }
        return locale.equals(Locale.US) || locale.equals(Locale.ENGLISH) || locale.equals(Locale.ROOT);
    }

    /** The JDK's own code would make a path of each digit of an input. Null if only that code can do it. */
    private static String formatByMachine(String format, Object[] arguments) {
        Object[] plain = new Object[arguments == null ? 1 : arguments.length];
        int count = arguments == null ? 0 : arguments.length;
        // The formatter calls toString once for each %s, and for nothing else.
        for (int i = 0; i < count; i++) {
            if (!isPlain(arguments[i]) && (arguments[i] instanceof Formattable || !Vm.isFormattedAsText(format, i))) {
                return null;
            }
        }
        for (int i = 0; i < count; i++) {
            plain[i] = isPlain(arguments[i]) ? arguments[i] : arguments[i].toString();
        }
        return Vm.format(format, plain);
    }

    private static boolean isPlain(Object argument) {
        return argument == null || argument instanceof String || argument instanceof Boolean
                || argument instanceof Character || argument instanceof Byte || argument instanceof Short
                || argument instanceof Integer || argument instanceof Long || argument instanceof Float
                || argument instanceof Double;
    }
}
