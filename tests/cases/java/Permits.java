// The permit of LockSupport: an interrupt gives it, a thread that has not started has none, and the JDK's locks,
// conditions and latches use it up.
// CASE: --entry sound --strategy dpor => verified
// CASE: --entry leftByInterrupt --strategy dpor => bug:assertion
// CASE: --entry givenBeforeStart --strategy dpor => bug:deadlock
// CASE: --entry lostInLock --strategy dpor => bug:deadlock
// CASE: --entry lostInLatch --strategy dpor => bug:deadlock
// CASE: --entry lostInCondition --strategy dpor => bug:deadlock
import heddle.Heddle;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

class Permits {
    private final Thread main = Thread.currentThread();
    private final ReentrantLock lock = new ReentrantLock();
    private final CountDownLatch latch = new CountDownLatch(1);
    private volatile boolean ready;

    private static Thread start(Runnable body) {
        Thread thread = new Thread(body);
        thread.start();
        return thread;
    }

    private void wake() {
        ready = true;
        LockSupport.unpark(main);
    }

    private void log() {
        lock.lock();
        lock.unlock();
    }

    void sound() throws InterruptedException {
        start(() -> {
            log();
            latch.countDown();
            wake();
        });
        switch (Heddle.range(0, 2)) {
            case 0 -> log();
            case 1 -> latch.await();
            default -> {
                main.interrupt();
                Thread.interrupted();
            }
        }
        while (!ready) {
            LockSupport.park();
        }
    }

    void leftByInterrupt() {
        Thread sleeper = start(() -> {
            try {
                Thread.sleep(Long.MAX_VALUE);
            } catch (InterruptedException e) {
                LockSupport.park();
                assert ready;
            }
        });
        sleeper.interrupt();
        ready = true;
        LockSupport.unpark(sleeper);
    }

    void givenBeforeStart() {
        Thread late = new Thread(LockSupport::park);
        LockSupport.unpark(late);
        late.start();
    }

    void lostInLock() {
        start(() -> {
            lock.lock();
            wake();
            lock.unlock();
        });
        while (!ready) {
            log();
            LockSupport.park();
        }
    }

    void lostInLatch() throws InterruptedException {
        start(() -> {
            wake();
            latch.countDown();
        });
        latch.await();
        LockSupport.park();
    }

    void lostInCondition() {
        Condition changed = lock.newCondition();
        lock.lock();
        start(() -> {
            lock.lock();
            wake();
            changed.signal();
            lock.unlock();
        });
        while (!ready) {
            changed.awaitUninterruptibly();
        }
        LockSupport.park();
    }
}
