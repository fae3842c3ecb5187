// With one worker, as release 0.1.0 had it, the first task keeps the second from running.
import java.util.concurrent.*;
public class Starved {
    public static void main(String[] arguments) throws Exception {
        ForkJoinPool pool = new ForkJoinPool();
        Object lock = new Object();
        boolean[] done = {false};
        Future<?> waiter = pool.submit(() -> {
            synchronized (lock) {
                while (!done[0]) lock.wait();
            }
            return null;
        });
        pool.submit(() -> {
            synchronized (lock) {
                done[0] = true;
                lock.notify();
            }
        });
        waiter.get();
    }
}
