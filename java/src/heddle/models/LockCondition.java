package heddle.models;

import java.util.Date;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;

/** A condition of a {@link ReentrantLockModel}. As the JDK promises, the longest waiter is signalled first. */
final class LockCondition implements Condition {
    private final Object lock;

    LockCondition(Object lock) {
        this.lock = lock;
    }

    @Override
    public void await() throws InterruptedException {
        Threads.awaitInterruptibly(lock, this, Vm.FOR_EVER);
    }

    @Override
    public void awaitUninterruptibly() {
        Threads.await(lock, this, Vm.FOR_EVER, false);
    }

    @Override
    public long awaitNanos(long nanos) throws InterruptedException {
        long start = System.nanoTime();
        Threads.awaitInterruptibly(lock, this, nanos);
        return Math.max(nanos, 0) - (System.nanoTime() - start);
    }

    @Override
    public boolean await(long time, TimeUnit unit) throws InterruptedException {
        return Threads.awaitInterruptibly(lock, this, unit.toNanos(time));
    }

    @Override
    public boolean awaitUntil(Date deadline) throws InterruptedException {
        return await(deadline.getTime() - System.currentTimeMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void signal() {
        requireLock();
        Vm.wakeOne(this, true);
    }

    @Override
    public void signalAll() {
        requireLock();
        Vm.wakeAll(this);
    }

    private void requireLock() {
        if (Vm.holds(lock) == 0) {
            throw new IllegalMonitorStateException();
        }
    }
}
