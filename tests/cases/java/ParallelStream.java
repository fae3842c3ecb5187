// The common pool hands tasks over by plain writes, which is no race of the program's.
// CASE: --strategy sample --max-runs 60 => clean executions>=30
import java.util.stream.IntStream;

public class ParallelStream {
    public static void main(String[] arguments) {
        String[] words = IntStream.range(0, 6).parallel().filter(x -> x > 0).mapToObj(x -> "a").toArray(String[]::new);
        assert words.length == 5;
    }
}
