// Each thread raises its flag and then looks at the other's. A lazySet can be overtaken by the load that follows it.
// CASE: -- lazySet => bug:assertion
// CASE: --strategy graph -- lazySet => bug:assertion
// CASE: --strategy sample --max-runs 500 -- lazySet => bug:assertion
// CASE: --strategy graph --memory-model sc -- lazySet => verified executions=3
// CASE: --strategy graph -- fenced => verified executions=3
// CASE: --strategy graph -- set => verified executions=3
// CASE: --strategy sample --max-runs 200 -- fenced => clean
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;

public class StoreBuffering {
    private static boolean enters(AtomicInteger own, AtomicInteger other, String mode) {
        if (mode.equals("set")) {
            own.set(1);
        } else {
            own.lazySet(1);
        }
        if (mode.equals("fenced")) {
            VarHandle.fullFence();
        }
        return other.get() == 0;
    }

    public static void main(String[] arguments) throws InterruptedException {
        AtomicInteger left = new AtomicInteger();
        AtomicInteger right = new AtomicInteger();
        boolean[] entered = new boolean[2];
        Thread thread = new Thread(() -> entered[0] = enters(left, right, arguments[0]));
        thread.start();
        entered[1] = enters(right, left, arguments[0]);
        thread.join();
        assert !(entered[0] && entered[1]); // BUG
    }
}
