// What orders memory rules out a stale read of an opaque value, and what does not order memory leaves it possible.
// CASE: --entry ordered --strategy graph => verified
// CASE: --entry ordered --strategy sample --max-runs 300 => clean
// CASE: --entry totallyOrdered --strategy graph => verified
// CASE: --entry unordered --strategy graph => bug:assertion
// CASE: --entry otherMonitor --strategy graph => bug:assertion
// CASE: --entry plainAccessor --strategy dpor => bug:data-race
import heddle.Heddle;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.StampedLock;
import java.util.function.BooleanSupplier;

class Orderings {
    private static final AtomicInteger VALUE = new AtomicInteger();

    private static final class Initialised {
        static {
            VALUE.setOpaque(1);
        }

        static void use() {}
    }

    private final Thread main = Thread.currentThread();
    private final ReentrantLock lock = new ReentrantLock();
    private final CountDownLatch latch = new CountDownLatch(1);
    private final AtomicInteger flag = new AtomicInteger();
    private boolean isSent;

    private static Thread send(Runnable announce) {
        Thread thread = new Thread(() -> {
            VALUE.setOpaque(1);
            announce.run();
        });
        thread.start();
        return thread;
    }

    private static void receiveIf(boolean isAnnounced) {
        assert !isAnnounced || VALUE.getOpaque() == 1; // BUG
    }

    private synchronized void announce() {
        isSent = true;
        notify();
    }

    private synchronized boolean awaitAnnouncement() throws InterruptedException {
        while (!isSent) {
            wait();
        }
        return true;
    }

    private boolean exchangeUnderLock(boolean sent) {
        lock.lock();
        boolean wasSent = isSent;
        isSent = sent;
        lock.unlock();
        return wasSent;
    }

    private static boolean after(Runnable action) {
        action.run();
        return true;
    }

    private static void readOptimistically() {
        StampedLock stamped = new StampedLock();
        new Thread(() -> {
            long stamp = stamped.tryWriteLock();
            VALUE.setOpaque(1);
            VALUE.setOpaque(2);
            stamped.unlockWrite(stamp);
        }).start();
        long stamp = stamped.tryOptimisticRead();
        int seen = VALUE.getOpaque();
        assert !stamped.validate(stamp) || seen != 1;
    }

    void ordered() throws InterruptedException {
        switch (Heddle.range(0, 12)) {
            case 0 -> {
                send(this::announce);
                receiveIf(awaitAnnouncement());
            }
            case 1 -> {
                send(() -> exchangeUnderLock(true));
                receiveIf(exchangeUnderLock(false));
            }
            case 2 -> {
                send(latch::countDown);
                latch.await();
                receiveIf(true);
            }
            case 3 -> {
                send(() -> LockSupport.unpark(main));
                receiveIf(after(LockSupport::park));
            }
            case 4 -> {
                send(main::interrupt);
                receiveIf(Thread.interrupted());
            }
            case 5 -> {
                send(main::interrupt);
                receiveIf(after(LockSupport::park));
            }
            case 6 -> receiveIf(!send(() -> {}).isAlive());
            case 7 -> {
                new Thread(() -> Initialised.use()).start();
                receiveIf(after(() -> Initialised.use()));
            }
            case 8 -> {
                ConcurrentLinkedQueue<String> queue = new ConcurrentLinkedQueue<>();
                send(() -> queue.add("sent"));
                receiveIf(queue.poll() != null);
            }
            case 9 -> {
                FutureTask<String> task = new FutureTask<>(() -> "sent");
                send(task);
                receiveIf(task.isDone());
            }
            case 10 -> {
                CompletableFuture<String> future = new CompletableFuture<>();
                send(() -> future.complete("sent"));
                receiveIf(future.getNow(null) != null);
            }
            case 11 -> {
                send(() -> {});
                receiveIf(Thread.activeCount() == 1);
            }
            default -> readOptimistically();
        }
    }

    /** Store buffering between a volatile and a synchroniser. The opaque store makes the search try stale reads. */
    private void excludes(Runnable change, BooleanSupplier isChanged) throws InterruptedException {
        Thread thread = send(() -> {
            change.run();
            isSent = flag.get() == 1;
        });
        flag.set(1);
        boolean hasSeenChange = isChanged.getAsBoolean();
        thread.join();
        assert hasSeenChange || isSent;
    }

    void totallyOrdered() throws InterruptedException {
        switch (Heddle.range(0, 3)) {
            case 0 -> excludes(latch::countDown, () -> latch.getCount() == 0);
            case 1 -> excludes(lock::lock, lock::isLocked);
            case 2 -> {
                Thread idle = new Thread();
                excludes(idle::interrupt, idle::isInterrupted);
            }
            default -> {
                ConcurrentLinkedQueue<String> queue = new ConcurrentLinkedQueue<>();
                excludes(() -> queue.add("sent"), () -> !queue.isEmpty());
            }
        }
    }

    void unordered() throws InterruptedException {
        send(() -> {
            System.out.println("sent");
            Thread.yield();
            flag.setOpaque(1);
        });
        boolean isAnnounced = flag.getOpaque() == 1;
        System.out.println("received");
        Thread.sleep(1);
        receiveIf(isAnnounced);
    }

    void otherMonitor() {
        send(() -> {
            announce();
            flag.setOpaque(1);
        });
        boolean isAnnounced = flag.getOpaque() == 1;
        synchronized (flag) {
            receiveIf(isAnnounced);
        }
    }

    void plainAccessor() {
        send(() -> flag.setPlain(1)); // BUG
        flag.getPlain(); // BUG
    }
}
