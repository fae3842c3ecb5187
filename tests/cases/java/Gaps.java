// What heddle cannot follow is named, wherever the runner meets it: in a model, an intrinsic or an initialiser.
// CASE: --entry each --strategy dpor => inconclusive reason:heddle.Heddle reason:closing reason:English reason:seed reason:getState reason:33554432 reason:initialise
import java.util.Locale;
import java.util.UUID;

public class Gaps {
    static void each(byte which) throws Exception {
        switch (which) {
            case 0 -> System.in.read();
            case 1 -> System.out.close();
            case 2 -> String.format(Locale.GERMAN, "%d", 1);
            case 3 -> Math.random();
            case 4 -> {
                Thread other = new Thread(() -> {});
                other.start();
                other.getState();
            }
            case 5 -> System.out.println(new long[1 << 26].length);
            default -> UUID.randomUUID();
        }
    }
}
