// Under --sleeps order, time passes only when no thread can go on, and the earliest deadline comes first.
// CASE: --sleeps order --entry OrderedSleeps.limitsAreAmple => verified assuming:order
// CASE: --sleeps race --entry OrderedSleeps.limitsAreAmple => bug:assertion assuming:race
// CASE: --sleeps order --entry OrderedSleeps.limitsPass => verified
// CASE: --sleeps order --entry OrderedSleeps.limitsPass --strategy flip => verified
// CASE: --sleeps order --entry OrderedSleeps.tiesRunSideBySide => bug:assertion
// CASE: --sleeps order --entry OrderedSleeps.loopsLetTimePass => verified
// CASE: --sleeps order --entry OrderedSleeps.poolRunsInOrder --max-runs 300 => clean executions>=1
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

public class OrderedSleeps {
    interface Work {
        void run() throws InterruptedException;
    }

    static volatile int count;
    static volatile boolean wasInterrupted;

    static Thread start(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (InterruptedException e) {
                wasInterrupted = true;
            }
        });
        thread.start();
        return thread;
    }

    static Thread holdFor(long millis, ReentrantLock lock, CountDownLatch done) {
        return start(() -> {
            lock.lock();
            try {
                Thread.sleep(millis);
            } finally {
                lock.unlock();
            }
            done.countDown();
        });
    }

    public static void limitsAreAmple() throws InterruptedException {
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch done = new CountDownLatch(1);
        Thread worker = holdFor(100, lock, done);
        assert lock.tryLock(1, TimeUnit.SECONDS); // BUG
        lock.unlock();
        assert done.await(1, TimeUnit.SECONDS); // BUG
        worker.join(1000);
        assert !worker.isAlive(); // BUG
    }

    public static void limitsPass() throws InterruptedException {
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch done = new CountDownLatch(1);
        long begin = System.currentTimeMillis();
        Thread worker = holdFor(60_000, lock, done);
        assert !done.await(1, TimeUnit.SECONDS);
        assert !lock.tryLock(1, TimeUnit.SECONDS);
        worker.join(1000);
        worker.interrupt();
        worker.join();
        assert wasInterrupted && System.currentTimeMillis() - begin == 3000;
    }

    public static void tiesRunSideBySide() throws InterruptedException {
        Work add = () -> {
            Thread.sleep(50);
            count++;
        };
        Thread first = start(add);
        Thread second = start(add);
        first.join();
        second.join();
        assert count == 2; // BUG
    }

    public static void loopsLetTimePass() throws InterruptedException {
        long begin = System.currentTimeMillis();
        Thread worker = start(() -> {
            Thread.sleep(3_000_001);
            count = 1;
            Thread.sleep(100);
            count = 2;
        });
        while (count == 0) {
            Thread.sleep(3);
        }
        assert System.currentTimeMillis() - begin == 3_000_003;
        while (count == 1) {
            Thread.yield();
        }
        worker.join();
    }

    public static void poolRunsInOrder() throws Exception {
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(1);
        Future<Integer> late = pool.schedule(() -> count, 200, TimeUnit.MILLISECONDS);
        Thread.sleep(100);
        count = 7;
        assert late.get(5, TimeUnit.SECONDS) == 7;
        pool.shutdown();
        assert pool.awaitTermination(5, TimeUnit.SECONDS);
    }
}
