// Making a VarHandle now allocates more than in release 0.1.0, so the racing fields have other addresses.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

public class Handled {
    private volatile int calls;
    private int count;
    private int firsts;

    private void call(VarHandle handle) {
        handle.getAndAdd(this, 1);
        count++;
        if (count == 1) {
            firsts++;
        }
        count++;
    }

    public static void main(String[] arguments) throws Exception {
        VarHandle handle = MethodHandles.lookup().findVarHandle(Handled.class, "calls", int.class);
        Handled shared = new Handled();
        Thread other = new Thread(() -> shared.call(handle));
        other.start();
        shared.call(handle);
        other.join();
        assert shared.count != 2 || shared.firsts != 2;
    }
}
