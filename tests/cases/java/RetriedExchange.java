// A pop goes on with the node that a failed exchange returned. Unless that exchange acquires, reading the node races.
// CASE: --strategy dpor -- release => bug:data-race
// CASE: --strategy dpor -- reread => bug:data-race
// CASE: --strategy dpor -- acquire => verified
import java.util.concurrent.atomic.AtomicReference;

public class RetriedExchange {
    private static final class Node {
        Node next;
    }

    public static void main(String[] arguments) throws InterruptedException {
        AtomicReference<Node> top = new AtomicReference<>(new Node());
        Thread pusher = new Thread(() -> {
            Node node = new Node();
            do {
                node.next = top.get();
            } while (!top.compareAndSet(node.next, node));
        });
        pusher.start();
        Node seen = top.getAcquire();
        while (true) {
            Node next = seen.next; // BUG
            Node found = arguments[0].equals("acquire") ? top.compareAndExchangeAcquire(seen, next)
                    : top.compareAndExchangeRelease(seen, next);
            if (found == seen) {
                break;
            }
            seen = arguments[0].equals("reread") ? top.getOpaque() : found;
        }
        pusher.join();
    }
}
