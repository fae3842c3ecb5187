// What the JDK promises holds in heddle's models of it too, or else is a reason or an assumption.
// CASE: --entry startedTwice => verified
// CASE: --entry printsCodePoint => bug:uncaught-exception
// CASE: --entry printsLetter => verified
// CASE: --entry isFirstOfItsName => inconclusive reason:intern
// CASE: --entry findsLiteral => verified
// CASE: --entry listsMethods => verified assuming:reflection
import heddle.Heddle;
import java.util.concurrent.atomic.AtomicInteger;

public class ModelledPromises {
    static void startedTwice() throws InterruptedException {
        AtomicInteger runs = new AtomicInteger();
        Thread worker = new Thread(runs::incrementAndGet);
        Runnable ensureStarted = () -> {
            try {
                worker.start();
            } catch (IllegalThreadStateException expected) {
                // The other thread came first.
            }
        };
        Thread other = new Thread(ensureStarted);
        other.start();
        ensureStarted.run();
        other.join();
        worker.join();
        assert runs.get() == 1;
    }

    static void printsCodePoint(int next) {
        Heddle.assume(next >= -1 && next < 256);
        System.out.printf("%d%% of %2$s, %c%n", 1, next); // BUG
    }

    static void printsLetter(int count) {
        System.out.printf("%c %d%n", (int) 'a', count);
    }

    static void isFirstOfItsName() {
        String name = new StringBuilder("user-").append(4711).toString();
        assert name.intern() == name;
    }

    static void listsMethods() {
        assert ModelledPromises.class.getDeclaredMethods()[0].getName().equals("startedTwice");
    }

    static void findsLiteral() {
        String copy = new String("user");
        assert copy.intern() == "user" && copy != "user";
    }
}
