// A failure that may come only of running a test by itself is checked again with the other tests of its class. A
// repetition is not left out if time could make it fail.
// NEEDS: junit5
// CASE: --time 120 --filter *takes --filter *Shards --filter *countsUp => verified
// CASE: --time 120 --filter *Lease* => bug:test-failure
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashSet;
import java.util.Set;
import org.junit.FixMethodOrder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.runners.MethodSorters;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class StepsTest {
    static int items;

    @Test
    @Order(1)
    void puts() {
        items++;
    }

    @Test
    @Order(2)
    void takes() {
        assertEquals(1, items);
    }
}

public class TestsThatNeedOthers {
    @FixMethodOrder(MethodSorters.NAME_ASCENDING)
    public static class OldStepsTest {
        static int items;

        @org.junit.Test
        public void puts() {
            items++;
        }

        @org.junit.Test
        public void takes() {
            assertEquals(1, items);
        }
    }
}

class CoverageTest {
    static final Set<Integer> SHARDS = new HashSet<>();

    @ParameterizedTest
    @ValueSource(ints = {3, 4})
    void fillsShards(int key) {
        SHARDS.add(key % 2);
    }

    @Test
    @Disabled
    void isLeftOut() {}

    @AfterAll
    static void usedAll() {
        assertEquals(2, SHARDS.size());
    }
}

class TicketsTest {
    static int last;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void countsUp(int expected) {
        last++;
        assertEquals(expected, last);
    }
}

class LeaseTest {
    static final long EXPIRY = System.nanoTime() + 2_500_000_000L;

    @RepeatedTest(3)
    void staysValid() throws InterruptedException {
        Thread.sleep(1000);
        assertTrue(System.nanoTime() < EXPIRY); // BUG
    }
}
