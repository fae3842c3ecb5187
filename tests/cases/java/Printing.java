// Printing takes the stream's monitor only in programs that can tell.
// CASE: --entry onlyPrints --strategy dpor => verified executions=1
// CASE: --entry racesAcrossPrints --strategy dpor => bug:data-race
// CASE: --entry excludedByTheStream --strategy dpor => verified
// CASE: --entry formatsUnderTheStream --strategy dpor => verified
// CASE: --entry formatNeedsALock --strategy dpor => bug:deadlock
// CASE: --entry stackTraceNeedsALock --strategy dpor => bug:deadlock
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

class Printing {
    private int count;
    private volatile int phase;

    private static void both(Runnable first, Runnable second) throws InterruptedException {
        Thread other = new Thread(first);
        other.start();
        second.run();
        other.join();
    }

    void onlyPrints() throws InterruptedException {
        AtomicInteger shared = new AtomicInteger();
        Runnable print = () -> {
            System.out.println("a line");
            System.out.printf("%s %s%n", List.of(1, 2), shared);
            System.out.flush();
            new Exception().printStackTrace();
        };
        both(print, print);
    }

    void racesAcrossPrints() throws InterruptedException {
        both(() -> {
            System.out.println();
            count++;
        }, () -> {
            count++;
            System.out.println();
        });
    }

    void excludedByTheStream() throws InterruptedException {
        both(() -> {
            synchronized (System.err) {
                phase = 1;
                count = 1;
            }
        }, () -> {
            if (phase == 1) {
                System.err.print("waits");
                assert count == 1;
            }
        });
    }

    void formatsUnderTheStream() throws InterruptedException {
        Object counted = new Object() {
            @Override
            public String toString() {
                count++;
                return "";
            }
        };
        both(() -> System.out.printf("%s", counted), () -> System.out.printf("%s", counted));
        assert count == 2;
    }

    @Override
    public synchronized String toString() {
        return "locked";
    }

    private synchronized void report() {
        System.out.println();
        System.err.println();
    }

    void formatNeedsALock() throws InterruptedException {
        both(this::report, () -> System.out.printf("%s", this));
    }

    void stackTraceNeedsALock() throws InterruptedException {
        Exception failure = new Exception() {
            @Override
            public String getMessage() {
                return Printing.this.toString();
            }
        };
        both(this::report, failure::printStackTrace);
    }
}
