// JUnit 5 tests are entries. Each is searched by itself, after its set-up.
// CASE: => bug:test-failure
// CASE: --entry CounterTest.countsAtomically --strategy dpor => verified executions=2
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CounterTest {
    private AtomicInteger counter;

    @BeforeEach
    void makeCounter() {
        counter = new AtomicInteger();
    }

    private static void twice(Runnable action) throws InterruptedException {
        Thread other = new Thread(action);
        other.start();
        action.run();
        other.join();
    }

    @Test
    void countsAtomically() throws InterruptedException {
        twice(counter::incrementAndGet);
        assertEquals(2, counter.get());
        assertThrows(AssertionError.class, () -> assertEquals(3, counter.get()));
    }

    @Test
    void losesAnUpdate() throws InterruptedException {
        twice(() -> counter.set(counter.get() + 1));
        assertEquals(2, counter.get()); // BUG
    }

    @ParameterizedTest
    @ValueSource(ints = 1)
    void takesValues(int value) {
        assertEquals(1, value);
    }
}
