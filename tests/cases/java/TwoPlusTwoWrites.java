// Two threads store to two elements in opposite orders. Unless the stores are volatile, both first stores can end up last.
// The second argument says how the main thread then looks at the array.
// CASE: -- release index => bug:assertion
// CASE: --strategy graph -- release volatile => bug:assertion
// CASE: --strategy graph -- release clone => bug:assertion
// CASE: --strategy graph -- release copy => bug:assertion
// CASE: --strategy graph -- volatile index => verified executions=3
// CASE: --strategy graph -- volatile volatile => verified executions=3
// CASE: --strategy graph -- volatile clone => verified executions=3
// CASE: --strategy graph -- volatile copy => verified executions=3
// CASE: --strategy graph --memory-model sc -- release index => verified executions=3
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

public class TwoPlusTwoWrites {
    private static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(int[].class);

    private static void store(int[] pair, int first, String mode) {
        if (mode.equals("volatile")) {
            ELEMENT.setVolatile(pair, first, 1);
            ELEMENT.setVolatile(pair, 1 - first, 2);
        } else {
            ELEMENT.setRelease(pair, first, 1);
            ELEMENT.setRelease(pair, 1 - first, 2);
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        int[] pair = new int[2];
        Thread thread = new Thread(() -> store(pair, 0, arguments[0]));
        thread.start();
        store(pair, 1, arguments[0]);
        thread.join();
        int[] seen = switch (arguments[1]) {
            case "volatile" -> new int[] {(int) ELEMENT.getVolatile(pair, 0), (int) ELEMENT.getVolatile(pair, 1)};
            case "clone" -> pair.clone();
            case "copy" -> Arrays.copyOf(pair, 2);
            default -> pair;
        };
        assert seen[0] + seen[1] > 2; // BUG
    }
}
