package heddle.vm;

/** The machine raises an exception in the program. It names the method of {@code models.Faults} that throws it. */
public final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;

    final String thrower;

    public Fault(String thrower, String message) {
        super(message, null, false, false);
        this.thrower = thrower;
    }

    public static Obj nonNull(Obj object) {
        if (object == null) {
            throw new Fault("nullPointer", null);
        }
        return object;
    }
}
