package heddle.linearizable;

import java.util.concurrent.Semaphore;
import java.util.function.IntSupplier;

/** A thread that makes calls on request, while the requester waits. So the search has no order to choose. */
final class StandIn {
    private final Semaphore requests = new Semaphore(0);
    private final Semaphore replies = new Semaphore(0);
    private final Thread thread = new Thread(this::serve);
    /** Null asks the thread to end. */
    private IntSupplier request;
    private int result;

    StandIn() {
        thread.start();
    }

    int run(IntSupplier call) {
        request = call;
        requests.release();
        replies.acquireUninterruptibly();
        if (request != null) {
            throw new IllegalStateException("a call has ended its thread with an error");
        }
        return result;
    }

    void end() {
        requests.release();
        History.join(thread);
    }

    private void serve() {
        for (requests.acquireUninterruptibly(); request != null; requests.acquireUninterruptibly()) {
            try {
                result = request.getAsInt();
                request = null;
            } finally {
                replies.release();
            }
        }
    }
}
