package heddle.program;

/** Bad input. The message is for the user, and nothing else is shown. */
public final class UserError extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UserError(String message) {
        super(message, null, false, false);
    }
}
