// A long run gets past a start of more than 100,000 steps. The steps that it does not record still block and order.
// In the first, the other thread lags behind `main`.
// CASE: --max-runs 4 -- deadlocks => bug:deadlock
// CASE: --max-runs 2 -- lags => bug:assertion
// CASE: --strategy sample --max-runs 2 --sleeps order -- ends => inconclusive executions=1 long_runs=1
import java.util.concurrent.CountDownLatch;

public class LongRuns {
    private static final int ROUNDS = 30_000;
    private static final Object FIRST = new Object();
    private static final Object SECOND = new Object();
    private static final CountDownLatch BOTH_HOLD_ONE = new CountDownLatch(2);
    private static volatile int progress;
    private static int balance = 2 * ROUNDS;

    private static synchronized void withdraw() {
        balance--;
    }

    private static synchronized int balanceNow() {
        return balance;
    }

    private static void work(String mode, Object one, Object other) {
        for (int i = 0; i < ROUNDS; i++) {
            withdraw();
            progress = i;
            Thread.yield();
        }
        if (mode.equals("deadlocks")) {
            synchronized (one) {
                awaitOther();
                synchronized (other) {
                    progress = 0;
                }
            }
        }
    }

    private static void awaitOther() {
        BOTH_HOLD_ONE.countDown();
        try {
            BOTH_HOLD_ONE.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread other = new Thread(() -> work(arguments[0], SECOND, FIRST));
        other.start();
        work(arguments[0], FIRST, SECOND);
        assert !arguments[0].equals("lags") || balanceNow() < ROUNDS / 2;
        other.join();
        assert balance == 0;
    }
}
