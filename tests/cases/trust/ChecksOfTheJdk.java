// The models refuse what the JDK refuses, or leave a gap.
// CASE: => verified
// CASE: --entry handleOfWrongType => inconclusive reason:VarHandle
// CASE: --entry updaterOfPrivateField => inconclusive reason:access
// CASE: --entry valueOfWrongClass => inconclusive reason:class
// CASE: --entry formatsHash => inconclusive reason:%h
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.invoke.MethodHandles;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

public class ChecksOfTheJdk {
    private volatile String name;

    static void handleOfWrongType() throws ReflectiveOperationException {
        MethodHandles.lookup().findVarHandle(ChecksOfTheJdk.class, "name", Object.class);
    }

    static void updaterOfPrivateField() {
        AtomicIntegerFieldUpdater.newUpdater(PrivateCounter.class, "count");
    }

    static void valueOfWrongClass() throws ReflectiveOperationException {
        MethodHandles.lookup().findVarHandle(ChecksOfTheJdk.class, "name", String.class)
                .set(new ChecksOfTheJdk(), new Object());
    }

    static void formatsHash() {
        String.format("%h", new Object());
    }

    interface Action {
        void run() throws Exception;
    }

    static Exception thrownBy(Action action) {
        try {
            action.run();
            return null;
        } catch (Exception e) {
            return e;
        }
    }

    public static void main(String[] args) {
        assert thrownBy(() -> new ChecksOfTheJdk().name.length()).getMessage() != null;
        assert new NullPointerException().getMessage() == null;
        assert thrownBy(() -> new Thread().join(1, 1_000_000)) instanceof IllegalArgumentException;
        assert thrownBy(() -> new ThreadGroup(null, "orphans")) instanceof NullPointerException;
        assert thrownBy(() -> System.getProperty("")) instanceof IllegalArgumentException;
        assert Thread[].class.getClassLoader() == null && ChecksOfTheJdk.class.getClassLoader() != null;

        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        System.setErr(new PrintStream(bytes, true));
        new RuntimeException("task", new Error("disk")).printStackTrace();
        assert bytes.toString().contains("disk");
    }
}

class PrivateCounter {
    private volatile int count;
}
