// A reader takes a pair for whole if the sequence number is even and unchanged. That needs a fence on each side.
// CASE: -- none => bug:assertion
// CASE: --strategy graph -- writer => bug:assertion
// CASE: --strategy graph -- reader => bug:assertion
// CASE: --strategy graph -- both => verified
// CASE: --strategy graph --memory-model sc -- none => verified
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

public class SequenceLock {
    private static final VarHandle SEQUENCE;
    private static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(int[].class);

    static {
        try {
            SEQUENCE = MethodHandles.lookup().findVarHandle(SequenceLock.class, "sequence", int.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private final int[] pair = new int[2];
    private int sequence;

    private void write(int value, boolean isFenced) {
        SEQUENCE.setOpaque(this, 1);
        if (isFenced) {
            VarHandle.storeStoreFence();
        }
        ELEMENT.setOpaque(pair, 0, value);
        ELEMENT.setOpaque(pair, 1, value);
        SEQUENCE.setRelease(this, 2);
    }

    private void read(boolean isFenced) {
        int before = (int) SEQUENCE.getAcquire(this);
        int first = (int) ELEMENT.getOpaque(pair, 0);
        int second = (int) ELEMENT.getOpaque(pair, 1);
        if (isFenced) {
            VarHandle.loadLoadFence();
        }
        if (before % 2 == 0 && (int) SEQUENCE.getOpaque(this) == before) {
            assert first == second; // BUG
        }
    }

    public static void main(String[] arguments) {
        String fenced = arguments[0];
        SequenceLock lock = new SequenceLock();
        new Thread(() -> lock.write(7, fenced.equals("writer") || fenced.equals("both"))).start();
        lock.read(fenced.equals("reader") || fenced.equals("both"));
    }
}
