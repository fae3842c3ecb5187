// A thread is at a target only once it has got through the earlier lines of that block.
// CASE: --entry throwsFirst --strategy dpor --target {file}:15 => verified
// CASE: --entry throwsFirst --strategy dpor --target {file}:14 => bug:target
// CASE: --entry locksFirst --strategy dpor --target {file}:24 --target {file}:24 => verified
// CASE: --entry locksFirst --strategy guided --target {file}:28 --target {file}:28 => bug:target
import java.util.concurrent.locks.ReentrantLock;

class TargetLines {
    private final ReentrantLock lock = new ReentrantLock();
    private int count;

    void throwsFirst(int divisor) {
        try {
            count = 1 / (divisor - divisor);
            count++;
        } catch (ArithmeticException e) {
            count = 0;
        }
    }

    private void work() {
        Object monitor = this;
        synchronized (monitor) {
            count++;
        }
        lock.lock();
        lock.unlock();
        Thread.yield();
    }

    void locksFirst() {
        new Thread(this::work).start();
        work();
    }
}
