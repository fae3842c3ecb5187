// Monitors that no two threads compete for take no steps once they fill a run. One that is contended only in a later
// schedule takes them again.
// CASE: --strategy dpor -- counts => verified executions<=3
// CASE: --max-steps 300 -- losesAnUpdate => bug:assertion
// CASE: --strategy dpor -- sharesLate => bug:assertion
// CASE: -- deadlocksLate => bug:deadlock
import java.util.Vector;

public class PrivateMonitors {
    private static final Vector<Integer> FIRST = new Vector<>();
    private static final Vector<Integer> SECOND = new Vector<>();
    private static int count;

    private static synchronized int add(int amount) {
        count += amount;
        return count;
    }

    private static void makeText() {
        StringBuffer text = new StringBuffer();
        for (int i = 0; i < 200; i++) {
            text.append('x');
        }
    }

    private static void addOnce() {
        if (FIRST.isEmpty()) {
            FIRST.add(1);
        }
    }

    private static void work(String mode, boolean isMain) {
        makeText();
        boolean isInOtherOrder = add(1) == (isMain ? 2 : 1);
        if (mode.equals("losesAnUpdate")) {
            add(add(0) < 3 ? 1 : 0);
        } else if (mode.equals("sharesLate") && isInOtherOrder) {
            addOnce();
        } else if (mode.equals("deadlocksLate") && isInOtherOrder) {
            synchronized (isMain ? FIRST : SECOND) {
                (isMain ? SECOND : FIRST).clear();
            }
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread other = new Thread(() -> work(arguments[0], false));
        other.start();
        work(arguments[0], true);
        other.join();
        assert count <= 3 && FIRST.size() <= 1;
    }
}
