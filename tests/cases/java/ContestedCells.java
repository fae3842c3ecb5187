// Two stores that nothing orders can each be the last, for whoever looks afterwards.
// CASE: --entry spinsOnTheLast --strategy graph => bug:hang
// CASE: --entry overwritten --strategy graph => verified executions=1
// CASE: --entry updatedAlone --strategy graph => bug:assertion
// CASE: --entry readByTwo --strategy graph => verified executions=2
// CASE: --entry storesIdly --strategy graph => bug:assertion
// CASE: --entry storesIdlyAndWeakly --strategy graph => inconclusive reason:stale
// CASE: --entry exchangesBoxes --strategy graph => bug:assertion
import heddle.Heddle;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

class ContestedCells {
    private final AtomicInteger cell = new AtomicInteger();
    private volatile boolean isDone;

    private static Thread start(Runnable body) {
        Thread thread = new Thread(body);
        thread.start();
        return thread;
    }

    private void contest() throws InterruptedException {
        Thread thread = start(() -> cell.setOpaque(2));
        cell.setOpaque(1);
        thread.join();
    }

    void spinsOnTheLast() {
        start(() -> cell.setOpaque(2));
        cell.setOpaque(1);
        while (cell.getOpaque() == 1) { // BUG
            Thread.onSpinWait();
        }
    }

    void overwritten() throws InterruptedException {
        contest();
        cell.setPlain(3);
        start(() -> {
            assert cell.getOpaque() == 3;
        });
        assert cell.getOpaque() == 3;
    }

    void updatedAlone() throws InterruptedException {
        contest();
        assert cell.incrementAndGet() == 3; // BUG
    }

    void readByTwo() throws InterruptedException {
        contest();
        int[] seen = new int[1];
        Thread thread = start(() -> seen[0] = cell.getPlain());
        int own = cell.getPlain();
        thread.join();
        assert own == seen[0];
    }

    private void clearUntilDone(Runnable store) throws InterruptedException {
        Thread thread = start(() -> {
            store.run();
            isDone = true;
        });
        do {
            cell.set(0);
        } while (!isDone);
        thread.join();
    }

    void storesIdly() throws InterruptedException {
        clearUntilDone(() -> cell.set(1));
        assert cell.get() == 0; // BUG
    }

    void storesIdlyAndWeakly() throws InterruptedException {
        clearUntilDone(() -> cell.lazySet(1));
    }

    void exchangesBoxes() {
        AtomicReference<Integer> box = new AtomicReference<>(0);
        int input = Heddle.inputInt();
        start(() -> box.lazySet(input));
        assert !box.compareAndSet(7, 8); // BUG
    }
}
