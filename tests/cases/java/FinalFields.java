// An object is published with no ordering. What its constructor put behind a final field is seen all the same.
// CASE: --entry throughFinal --strategy graph => verified
// CASE: --entry throughFinal --strategy sample --max-runs 200 => clean
// CASE: --entry storedLater --strategy graph => bug:assertion
// CASE: --entry throughVolatile --strategy graph => bug:assertion
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

class FinalFields {
    private static final class Holder {
        final AtomicInteger fixed = new AtomicInteger();
        volatile int loose = 1;

        Holder() {
            fixed.set(1);
        }
    }

    private final AtomicReference<Holder> shared = new AtomicReference<>();

    private Holder publish(boolean storesAgain) {
        new Thread(() -> {
            Holder holder = new Holder();
            if (storesAgain) {
                holder.fixed.set(2);
            }
            shared.setOpaque(holder);
        }).start();
        return shared.getOpaque();
    }

    void throughFinal() {
        Holder holder = publish(false);
        assert holder == null || holder.fixed.incrementAndGet() == 2;
    }

    void storedLater() {
        Holder holder = publish(true);
        assert holder == null || holder.fixed.get() == 2; // BUG
    }

    void throughVolatile() {
        Holder holder = publish(false);
        assert holder == null || holder.loose == 1; // BUG
    }
}
