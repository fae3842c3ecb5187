// The results of a reentrant lock depend on which thread calls.
// CASE: --entry LinearizableLock.reentrantLock => verified
// CASE: --entry LinearizableLock.takenForOneThread => bug:not-linearizable
// CASE: --entry LinearizableLock.lockThatTwoGet => bug:not-linearizable
import heddle.Linearizable;
import java.util.concurrent.locks.ReentrantLock;

public class LinearizableLock {
    /** One thread alone could get it twice. */
    static final class Owned {
        private volatile Thread owner;

        boolean tryLock() {
            if (owner == null) {
                owner = Thread.currentThread();
            }
            return owner == Thread.currentThread();
        }
    }

    private static Linearizable<ReentrantLock, ReentrantLock> testOfLock() {
        var test = Linearizable.<ReentrantLock>of(ReentrantLock::new);
        test.operation("tryLock", lock -> lock.tryLock());
        test.action("unlock", ReentrantLock::unlock).onlyInThread(0);
        return test;
    }

    static void reentrantLock() {
        testOfLock().dependsOnThread().calls(2).check();
    }

    static void takenForOneThread() {
        testOfLock().calls(1).check();
    }

    static void lockThatTwoGet() {
        var test = Linearizable.of(Owned::new);
        test.operation("tryLock", Owned::tryLock);
        test.dependsOnThread().calls(1).check();
    }
}
