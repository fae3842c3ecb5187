// Inputs keep Java's own semantics, and what heddle cannot follow is a reason.
// CASE: --entry overflows => bug:assertion
// CASE: --entry throughTheJdk => bug:assertion
// CASE: --entry boxes => bug:assertion
// CASE: --entry divides => bug:uncaught-exception
// CASE: --entry shapes => bug:assertion
// CASE: --entry word --array text=2 => bug:assertion
// CASE: --entry exact --strategy dpor => verified
// CASE: --entry sorted --array values=3 --strategy dpor => verified executions=6
// CASE: --entry parsed => inconclusive
// CASE: --entry files => inconclusive
// CASE: --entry missing => error
import heddle.Heddle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

public class Inputs {
    abstract static class Shape {}
    static class Circle extends Shape { double radius; }
    static class Group extends Shape { Shape first; Shape second; }

    static void overflows(int x, byte shift, char letter, float weight) {
        if (x != 0 && x == -x && 1L << shift == 8 && shift < 0 && (short) letter == -2 && (int) weight == 77) {
            assert false; // BUG
        }
    }

    static void throughTheJdk(long x) {
        List<Long> list = new ArrayList<>(List.of(x, 5L));
        AtomicLong total = new AtomicLong(10);
        list.forEach(total::addAndGet);
        assert total.get() != 1L << 40; // BUG
    }

    static void boxes(int x) {
        Integer one = x;
        Integer other = x;
        assert one == other; // BUG
    }

    static int divides(int x, int y) {
        return 100 / (x * 3 + y - 17); // BUG
    }

    static void shapes(Shape shape) {
        if (shape instanceof Group group && group.first instanceof Circle circle && circle.radius > 2.5) {
            assert group.second != circle; // BUG
        }
    }

    static void word(String text) {
        assert !text.equals("ok"); // BUG
    }

    static void exact(int x, long y) {
        System.out.println("x is " + x + String.format(" and y is %d", y));
        assert (x & 0xff) == ((byte) x & 0xff) && x << 32 == x && (y >>> 63 == 1) == (y < 0);
        int digit = Heddle.range(0, 3);
        Integer boxed = digit;
        assert boxed == Integer.valueOf(digit) && new int[] {0, 1, 4, 9}[digit] == digit * digit;
    }

    static void sorted(int[] values) {
        for (int i = 1; i < values.length; i++) {
            for (int j = i; j > 0 && values[j - 1] > values[j]; j--) {
                int moved = values[j];
                values[j] = values[j - 1];
                values[j - 1] = moved;
            }
        }
        assert values[0] <= values[1] && values[1] <= values[2];
    }

    static void parsed(int x) {
        assert !("" + x).equals("123456");
    }

    static void files() throws Exception {
        Files.writeString(Path.of("never-written.txt"), "text");
    }
}
