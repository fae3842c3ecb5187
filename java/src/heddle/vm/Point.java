package heddle.vm;

import java.util.ArrayList;
import java.util.List;

/** The state of a lock, a queue, a parking permit or a gate. */
public final class Point {
    static final long HELD = -1;

    final long address;
    /** {@link #HELD} or 0 for a lock; 1 for a permit that is there; for a gate, how often it was counted down. */
    long state;
    VmThread owner;
    int holds;
    /** It stands for a lock of {@code java.util.concurrent}, whose waiters park. */
    boolean parks;
    final Clock clock = new Clock();
    /** In the order in which they came. */
    final List<VmThread> waiters = new ArrayList<>();
    /** An idle loop took it, and some thread looked at it without blocking. Together they can be noticed. */
    boolean isPolled;
    boolean isTried;

    Point(long address) {
        this.address = address;
    }
}
