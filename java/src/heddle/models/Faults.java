package heddle.models;

/** The exceptions that the machine itself raises. */
final class Faults {
    private Faults() {}

    static void nullPointer(String message) {
        NullPointerException exception = new NullPointerException(message);
        ((NullPointerExceptionModel) (Object) exception).isFromMachine = true;
        throw exception;
    }

    static void arithmetic(String message) {
        throw new ArithmeticException(message);
    }

    static void arrayIndex(String message) {
        throw new ArrayIndexOutOfBoundsException(message);
    }

    static void arrayStore(String message) {
        throw new ArrayStoreException(message);
    }

    static void negativeSize(String message) {
        throw new NegativeArraySizeException(message);
    }

    static void classCast(String message) {
        throw new ClassCastException(message);
    }

    static void illegalArgument(String message) {
        throw new IllegalArgumentException(message);
    }

    static void illegalMonitorState(String message) {
        throw new IllegalMonitorStateException(message);
    }

    static void cloneNotSupported(String message) throws CloneNotSupportedException {
        throw new CloneNotSupportedException(message);
    }

    static void stackOverflow(String message) {
        throw new StackOverflowError(message);
    }
}
