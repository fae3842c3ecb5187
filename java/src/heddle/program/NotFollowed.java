package heddle.program;

/** The program does something that heddle cannot follow. The run is cut, with the message as its reason. */
public final class NotFollowed extends RuntimeException {
    private static final long serialVersionUID = 1;

    public NotFollowed(String reason) {
        super(reason, null, false, false);
    }
}
