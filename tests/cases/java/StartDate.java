// Both of Java's calendars show the day that is asked for.
// CASE: --date 2031-05-06 => verified
// CASE: --date 2031-05-07 => bug:assertion
import java.time.Instant;

public class StartDate {
    private static final long SECONDS_PER_DAY = 86_400;
    private static final long SIXTH_OF_MAY_2031 = 22_405;

    public static void main(String[] arguments) {
        long day = Instant.now().getEpochSecond() / SECONDS_PER_DAY;
        assert day == SIXTH_OF_MAY_2031; // BUG
        assert System.currentTimeMillis() / 1000 / SECONDS_PER_DAY == day;
    }
}
