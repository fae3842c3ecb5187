// From Java 18 a writer asks System.out for its charset, and a Formatter keeps its symbols in a static field.
// CASE: => verified
import java.io.PrintWriter;
import java.util.Formatter;

public class SharedFormats {
    public static void main(String[] arguments) throws InterruptedException {
        new PrintWriter(System.out, true).println("start");
        Runnable format = () -> new Formatter().format("%d", 1);
        Thread other = Thread.ofVirtual().start(format);
        format.run();
        other.join();
    }
}
