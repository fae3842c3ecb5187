// A repetition is left out if it would start as the last did. That depends on which of two stores came last.
// CASE: --strategy graph => bug:test-failure
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import org.junit.jupiter.api.RepeatedTest;

class RepeatedStores {
    private static volatile int last = 2;

    @RepeatedTest(3)
    void startsAsBefore() throws InterruptedException {
        assertNotEquals(1, last); // BUG
        Thread thread = new Thread(() -> last = 2);
        thread.start();
        last = 1;
        thread.join();
    }
}
