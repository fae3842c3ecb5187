package heddle.models;

import java.util.Formattable;
import java.util.Locale;

/** String concatenation and formats. */
final class Text {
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
        if (locale != null && !locale.getLanguage().isEmpty() && !locale.getLanguage().equals("en")) {
            Vm.cutAtLocale();
        }
        Object[] plain = new Object[arguments == null ? 1 : arguments.length];
        for (int i = 0; arguments != null && i < plain.length; i++) {
            Object argument = arguments[i];
            if (argument instanceof Formattable) {
                Vm.cutAtOperation("a Formattable");
            }
            boolean isBox = argument instanceof Boolean || argument instanceof Character || argument instanceof Byte
                    || argument instanceof Short || argument instanceof Integer || argument instanceof Long
                    || argument instanceof Float || argument instanceof Double;
            plain[i] = argument == null || isBox ? argument : argument.toString();
        }
        return Vm.format(format, plain);
    }
}
