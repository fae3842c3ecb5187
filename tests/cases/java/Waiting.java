// Interrupts, parking, latches, polling and the ends of threads.
// CASE: --entry sound --strategy dpor => verified
// CASE: --entry interruptRacesWithJoin --strategy dpor => bug:assertion
// CASE: --entry aliveTooLong --strategy dpor => bug:assertion
// CASE: --entry pollsInVain => bug:hang
// CASE: --entry assertsInATask => bug:assertion
// CASE: --entry utilities --strategy sample --max-runs 20 => clean executions>=10
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

public class Waiting {
    interface Wait { void run() throws InterruptedException; }
    static class Lazy { static final int[] TABLE = {7}; }

    static volatile boolean ready;
    static boolean guarded;
    static int payload;

    static Thread start(Wait body, Runnable ifInterrupted) {
        Thread thread = new Thread(() -> {
            try {
                body.run();
            } catch (InterruptedException e) {
                ifInterrupted.run();
            }
        });
        thread.start();
        return thread;
    }

    static Thread start(Wait body) {
        return start(body, () -> {});
    }

    static void interruptsEveryWait() throws InterruptedException {
        ReentrantLock held = new ReentrantLock();
        held.lock();
        Object monitor = new Object();
        for (Wait wait : List.<Wait>of(held::lockInterruptibly, new CountDownLatch(1)::await, Thread.currentThread()::join,
                () -> { synchronized (monitor) { monitor.wait(); } }, () -> Thread.sleep(Long.MAX_VALUE))) {
            payload = 0;
            Thread waiter = start(wait, () -> payload++);
            waiter.interrupt();
            waiter.join();
            assert payload == 1;
        }
    }

    static void interruptRacesWithJoin() {
        Thread worker = start(() -> payload++);
        Thread joiner = start(worker::join, () -> { assert false; }); // BUG
        start(joiner::interrupt);
    }

    static void latchAndPark() throws InterruptedException {
        CountDownLatch latch = new CountDownLatch(2);
        Thread parker = start(() -> {
            while (!ready) LockSupport.park();
            payload++;
            latch.countDown();
        });
        start(() -> { guarded = true; latch.countDown(); });
        ready = true;
        LockSupport.unpark(parker);
        latch.await();
        assert payload == 1 && guarded;
    }

    static void aliveTooLong() {
        Thread worker = start(() -> ready = true);
        assert !ready || !worker.isAlive(); // BUG
    }

    static synchronized boolean isSet() { return guarded; }
    static synchronized void set() { guarded = true; }

    static void polls() {
        Thread worker = start(() -> { payload = 1; ready = true; set(); });
        while (!ready) Thread.onSpinWait();
        assert payload == 1;
        while (!isSet()) Thread.yield();
        while (worker.isAlive()) Thread.yield();
    }

    static void pollsInVain() {
        start(() -> { ready = true; ready = false; });
        while (!ready) Thread.yield(); // BUG
    }

    static void initialisesOnce() {
        for (int i = 0; i < 2; i++) start(() -> { assert Lazy.TABLE[0] == 7; });
    }

    static void assertsInATask() {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.submit(() -> { assert !ready; }); // BUG
        ready = true;
        pool.shutdown();
    }

    static void hasFieldNamedAsTheJdks() throws InterruptedException {
        class Worker extends Thread {
            boolean interrupted;

            @Override
            public void run() {
                while (!isInterrupted()) LockSupport.park();
            }
        }
        Worker worker = new Worker();
        worker.start();
        worker.interrupt();
        worker.join();
        assert !worker.interrupted;
    }

    static void sound(byte which) throws InterruptedException {
        switch (which) {
            case 0 -> interruptsEveryWait();
            case 1 -> latchAndPark();
            case 2 -> polls();
            case 3 -> hasFieldNamedAsTheJdks();
            default -> initialisesOnce();
        }
    }

    static void utilities() throws Exception {
        Map<Integer, int[]> map = new ConcurrentHashMap<>();
        BlockingQueue<int[]> queue = new ArrayBlockingQueue<>(1);
        Semaphore semaphore = new Semaphore(1);
        ReadWriteLock lock = new ReentrantReadWriteLock();
        CyclicBarrier barrier = new CyclicBarrier(2);
        Callable<Integer> task = () -> {
            map.computeIfAbsent(1, key -> new int[] {1});
            semaphore.acquire();
            payload++;
            semaphore.release();
            barrier.await();
            lock.writeLock().lock();
            guarded = !guarded;
            lock.writeLock().unlock();
            queue.put(new int[] {map.get(1)[0]});
            return queue.take()[0];
        };
        ExecutorService pool = Executors.newCachedThreadPool();
        for (Future<Integer> each : pool.invokeAll(List.of(task, task))) assert each.get() == 1;
        pool.shutdownNow();
        assert CompletableFuture.supplyAsync(() -> payload).thenApplyAsync(n -> n + 1).get() == 3 && !guarded;
        assert java.util.stream.IntStream.range(0, 4).parallel().sum() == 6;
    }
}
