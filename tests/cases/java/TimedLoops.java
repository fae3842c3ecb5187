// A loop around a timed wait hangs if no thread can change what it reads.
// CASE: -- waitsForEachOther => bug:hang
// CASE: --sleeps order -- waitsForEachOther => bug:hang
// CASE: --strategy sample --max-runs 200 -- givesUp => clean
// CASE: --strategy sample --max-runs 200 -- countsInAField => clean
// CASE: --strategy sample --max-runs 200 -- readsTheClock => clean
// CASE: --sleeps order -- sleepsLong => clean
// CASE: --ignore uncaught-exception -- dies => bug:hang
import java.util.ArrayList;
import java.util.List;

public class TimedLoops {
    private static final int PATIENCE = 20;

    private final List<Integer> results = new ArrayList<>(List.of(0));
    private int rounds;

    private boolean isDone() {
        for (int result : results) {
            if (result != 0) {
                return true;
            }
        }
        return false;
    }

    private void pause(long millis) {
        try {
            wait(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private synchronized void await() {
        while (!isDone()) {
            pause(10); // BUG
        }
    }

    private synchronized void finish(String mode) {
        long start = System.nanoTime();
        switch (mode) {
            case "waitsForEachOther" -> await();
            case "givesUp" -> {
                for (int i = 0; i < PATIENCE; i++) {
                    pause(10);
                }
            }
            case "countsInAField" -> {
                while (rounds++ < PATIENCE) {
                    pause(10);
                }
            }
            case "readsTheClock" -> {
                while (System.nanoTime() - start < PATIENCE * 10_000_000L) {
                    pause(10);
                }
            }
            case "sleepsLong" -> pause(PATIENCE * 10);
            default -> throw new IllegalStateException();
        }
        results.add(1);
    }

    public static void main(String[] arguments) {
        TimedLoops job = new TimedLoops();
        new Thread(() -> job.finish(arguments[0])).start();
        job.await();
    }
}
