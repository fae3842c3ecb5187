// A bug that needs an input and a schedule, for each strategy.
// CASE: --strategy flip => bug:assertion
// CASE: --strategy dpor => bug:assertion
// CASE: --strategy interference => bug:assertion
// CASE: --strategy guided => bug:assertion
// CASE: --strategy sample => bug:assertion
// CASE: --strategy guided --ignore assertion --target {file}:16 --target {file}:21 => bug:target
import heddle.Heddle;

public class Strategies {
    static volatile int slot;

    static void publish(int key) {
        slot = key;
        if (key > 100) {
            slot = 0; // BUG
        }
    }

    static void reject() {
        assert false; // BUG
    }

    public static void main(String[] args) throws InterruptedException {
        int key = Heddle.inputInt();
        Thread writer = new Thread(() -> publish(key));
        writer.start();
        if (slot == 4711) {
            reject();
        }
        writer.join();
    }
}
