package heddle.vm;

import heddle.wire.Access;
import heddle.wire.EventKind;
import heddle.wire.MemoryOrder;

/** Latches, which open once they have been counted down so often. An operation may have to wait. */
public final class Latches {
    private final Run run;

    Latches(Run run) {
        this.run = run;
    }

    /** Whether the latch is open. Waits as {@link Attempts#attempt} does. */
    public boolean pass(SyncObject latch, long count, long nanos) {
        Effect effect = Effect.of(EventKind.READ, Access.READ, latch).ordered(MemoryOrder.SEQ_CST).acquires(latch.clock);
        return run.attempts.attempt(effect, () -> latch.state >= count, nanos);
    }

    /** Returns false if the thread has to wait. */
    public boolean countDown(SyncObject latch, long count) {
        Effect effect = Effect.of(EventKind.UPDATE, Access.WRITE, latch).ordered(MemoryOrder.SEQ_CST);
        boolean isClosed = latch.state < count;
        if (isClosed) {
            effect.releases(latch.clock).makesProgress();
        }
        if (latch.state == count - 1) {
            effect.wakes(latch.waiters);
        }
        if (!run.perform(effect)) {
            return false;
        }
        effect.step.before = latch.state;
        if (isClosed) {
            latch.state++;
        } else {
            effect.step.order = MemoryOrder.ACQUIRE;
        }
        effect.step.after = latch.state;
        return true;
    }

    public long timesCountedDown(SyncObject latch) {
        return run.attempts.inspect(latch);
    }
}
