// Time never runs backwards along happens-before, whatever makes the edge.
// CASE: --strategy dpor => verified
import heddle.Heddle;
import java.lang.invoke.VarHandle;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantReadWriteLock;

public class ClockOrder {
    private static long earlier;
    private static boolean isSet;

    private static final class Holder {
        static final long READING = lateReading();
    }

    private static long lateReading() {
        LockSupport.parkNanos(1_000_000_000);
        return System.nanoTime();
    }

    private static void across(Runnable release, Runnable acquire) {
        new Thread(() -> {
            earlier = lateReading();
            release.run();
        }).start();
        acquire.run();
        assert System.nanoTime() >= earlier;
    }

    private static void passes(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread main = Thread.currentThread();
        AtomicBoolean flag = new AtomicBoolean();
        CountDownLatch latch = new CountDownLatch(1);
        ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
        switch (Heddle.range(0, 7)) {
            case 0 -> across(() -> LockSupport.unpark(main), LockSupport::park);
            case 1 -> across(main::interrupt, () -> Heddle.assume(Thread.interrupted()));
            case 2 -> across(latch::countDown, () -> passes(latch));
            case 3 -> across(latch::countDown, () -> Heddle.assume(latch.getCount() == 0));
            case 4 -> across(() -> {
                VarHandle.releaseFence();
                flag.setOpaque(true);
            }, () -> {
                Heddle.assume(flag.getOpaque());
                VarHandle.acquireFence();
            });
            case 5 -> across(() -> {
                lock.writeLock().lock();
                isSet = true;
                lock.writeLock().unlock();
            }, () -> {
                Heddle.assume(lock.readLock().tryLock());
                Heddle.assume(isSet);
                lock.readLock().unlock();
            });
            case 6 -> {
                new Thread(() -> earlier = Holder.READING).start();
                long reading = Holder.READING;
                assert System.nanoTime() >= reading;
            }
            default -> {
                TimeUnit.DAYS.sleep(50_000);
                System.nanoTime();
                long last = System.nanoTime();
                Thread.sleep(1);
                assert System.nanoTime() >= last;
            }
        }
    }
}
