// A flag announces a value. Unless it is released and acquired, the reader can see the flag and an older value.
// CASE: --entry opaque => bug:assertion
// CASE: --entry opaque --strategy graph --memory-model sc => verified
// CASE: --entry released --strategy graph => verified executions=2
// CASE: --entry fenced --strategy graph => verified executions=2
// CASE: --entry awaited --strategy graph => verified
// CASE: --entry awaitedOpaquely --strategy graph => bug:assertion
// CASE: --entry staleInput --strategy graph => bug:assertion
// CASE: --entry exchanged --strategy graph => verified
// CASE: --entry exchangedPlainly --strategy graph => bug:assertion
// CASE: --entry failedExchange --strategy graph => bug:assertion
// CASE: --entry continuedByUpdate --strategy graph => verified
// CASE: --entry endedByStore --strategy graph => bug:assertion
import heddle.Heddle;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;

class MessagePassing {
    private final AtomicInteger value = new AtomicInteger();
    private final AtomicInteger flag = new AtomicInteger();

    private void send(Runnable announce) {
        new Thread(() -> {
            value.setOpaque(1);
            announce.run();
        }).start();
    }

    private void receiveIf(boolean isAnnounced) {
        assert !isAnnounced || value.getOpaque() == 1; // BUG
    }

    void opaque() {
        send(() -> flag.setOpaque(1));
        receiveIf(flag.getOpaque() == 1);
    }

    void released() {
        send(() -> flag.setRelease(1));
        receiveIf(flag.getAcquire() == 1);
    }

    void fenced() {
        send(() -> {
            VarHandle.releaseFence();
            flag.setOpaque(1);
        });
        boolean isAnnounced = flag.getOpaque() == 1;
        VarHandle.acquireFence();
        receiveIf(isAnnounced);
    }

    void awaited() {
        send(() -> flag.setRelease(1));
        while (flag.getAcquire() == 0) {
            Thread.onSpinWait();
        }
        receiveIf(true);
    }

    void awaitedOpaquely() {
        send(() -> flag.setRelease(1));
        while (flag.getOpaque() == 0) {
            Thread.onSpinWait();
        }
        receiveIf(true);
    }

    /** The older value is an input, and only one of its values fails. */
    void staleInput() {
        value.set(Heddle.inputInt());
        send(() -> flag.setOpaque(1));
        assert flag.getOpaque() == 0 || value.getOpaque() != 4711; // BUG
    }

    void exchanged() {
        send(() -> flag.weakCompareAndSetRelease(0, 1));
        receiveIf(flag.weakCompareAndSetAcquire(1, 2));
    }

    void exchangedPlainly() {
        send(() -> flag.weakCompareAndSetPlain(0, 1));
        receiveIf(flag.weakCompareAndSetAcquire(1, 2));
    }

    void failedExchange() {
        send(() -> flag.setRelease(1));
        receiveIf(flag.compareAndExchangeRelease(Heddle.range(2, 3), 4) == 1);
    }

    void continuedByUpdate() {
        send(() -> flag.setRelease(1));
        new Thread(() -> flag.weakCompareAndSetPlain(1, 2)).start();
        receiveIf(flag.getAcquire() == 2);
    }

    void endedByStore() {
        send(() -> {
            flag.setRelease(1);
            flag.setOpaque(2);
        });
        receiveIf(flag.getAcquire() == 2);
    }
}
