package heddle.linearizable;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Runs the calls of a scenario, and looks for an order that explains them. include/heddle/linearizable/history.hpp
 * says why each thread counts its returns.
 */
final class History {
    private final OperationCall[][] lanes;
    private final AtomicInteger[] returned;
    /** By lane and call: how many calls of each lane had returned when it began. */
    private final int[][][] earlier;

    History(OperationCall[][] lanes) {
        this.lanes = lanes;
        returned = new AtomicInteger[lanes.length];
        earlier = new int[lanes.length][][];
        for (int lane = 0; lane < lanes.length; lane++) {
            returned[lane] = new AtomicInteger();
            earlier[lane] = new int[lanes[lane].length][lanes.length];
        }
    }

    void run(Object subject) {
        runCalls(0, subject);
        Thread[] threads = new Thread[lanes.length - 2];
        for (int i = 0; i < threads.length; i++) {
            int lane = i + 1;
            threads[i] = new Thread(() -> runCalls(lane, subject));
            threads[i].start();
        }
        for (Thread thread : threads) {
            join(thread);
        }
        runCalls(lanes.length - 1, subject);
    }

    static void join(Thread thread) {
        try {
            thread.join();
        } catch (InterruptedException interruption) {
            throw new IllegalStateException("a scenario was interrupted", interruption);
        }
    }

    int laneCount() {
        return lanes.length;
    }

    int size() {
        int calls = 0;
        for (OperationCall[] lane : lanes) {
            calls += lane.length;
        }
        return calls;
    }

    boolean hasOneCaller() {
        for (OperationCall[] lane : lanes) {
            if (lane.length == size()) {
                return true;
            }
        }
        return false;
    }

    /** The solver is asked once for arguments that no order explains. */
    boolean hasSequentialOrder(Supplier<Reference> references) {
        return canComplete(new OperationCall[size()], 0, new int[lanes.length], references, null) == Truth.TRUE;
    }

    private void runCalls(int own, Object subject) {
        for (int number = 0; number < lanes[own].length; number++) {
            int[] counts = earlier[own][number];
            counts[0] = own == 0 ? 0 : lanes[0].length;
            for (int lane = 1; lane < lanes.length - 1; lane++) {
                if (lane != own && lanes[lane].length > 0) {
                    counts[lane] = returned[lane].getAcquire();
                }
            }
            lanes[own][number].run(subject);
            returned[own].setRelease(number + 1);
        }
    }

    private boolean mayGoOn(int lane, int[] done) {
        if (done[lane] == lanes[lane].length) {
            return false;
        }
        for (int other = 0; other < lanes.length; other++) {
            if (done[other] < earlier[lane][done[lane]][other]) {
                return false;
            }
        }
        return true;
    }

    /** Whether some order of the calls that are left agrees. Unless {@code reference} is null, it has had the others. */
    private int canComplete(OperationCall[] order, int length, int[] done, Supplier<Reference> references,
            Reference reference) {
        int canComplete = Truth.of(length == order.length);
        Reference unused = reference;
        for (int lane = 0; lane < lanes.length && !Truth.isSurely(Truth.TRUE, canComplete); lane++) {
            if (!mayGoOn(lane, done)) {
                continue;
            }
            Reference target = unused != null ? unused : after(order, length, references.get());
            unused = null;
            order[length] = lanes[lane][done[lane]];
            int agrees = target.repeat(order[length]);
            if (!Truth.isSurely(Truth.FALSE, agrees)) {
                done[lane]++;
                canComplete |= agrees & canComplete(order, length + 1, done, references, target);
                done[lane]--;
            }
            target.endThreads();
        }
        return canComplete;
    }

    private static Reference after(OperationCall[] order, int length, Reference reference) {
        for (int i = 0; i < length; i++) {
            reference.repeat(order[i]);
        }
        return reference;
    }
}
