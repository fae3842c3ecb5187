package heddle.models;

/** The JVM gives the exceptions that it raises a message, which names the variable. Here, all have the same. */
@SuppressWarnings("serial")
@ModelOf("java.lang.NullPointerException")
class NullPointerExceptionModel extends RuntimeException {
    boolean isFromMachine;

    @Override
    public Throwable fillInStackTrace() {
        return super.fillInStackTrace();
    }

    @Override
    public String getMessage() {
        return isFromMachine ? "Cannot use a value because it is null" : super.getMessage();
    }
}
