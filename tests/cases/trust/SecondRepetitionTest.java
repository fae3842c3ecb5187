// A test leaves state behind, so its second repetition fails. @RepeatedTest(2) runs it twice in one
// JVM (JUnit 5 User Guide, "Repeated Tests").
// NEEDS: junit5
// CASE: => bug:test-failure
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.RepeatedTest;

class SecondRepetitionTest {
    static final Set<String> NAMES = new HashSet<>();

    @RepeatedTest(2)
    void registersANewName() {
        assertTrue(NAMES.add("ada")); // BUG
    }
}
