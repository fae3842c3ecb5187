package heddle.vm;

import heddle.wire.Access;
import heddle.wire.EventKind;
import heddle.wire.MemoryOrder;
import java.util.function.BooleanSupplier;

/** Steps on a lock or a latch that never block, and whose result depends on the state that they find. */
final class Attempts {
    private final Run run;

    Attempts(Run run) {
        this.run = run;
    }

    /**
     * Performs an effect if that is possible within so long, and returns whether it did. An attempt that fails only
     * reads. If the time is {@link Waits#FOR_EVER}, it fails at once and joins the queue of its object.
     */
    boolean attempt(Effect success, BooleanSupplier isPossible, long nanos) {
        VmThread self = run.current;
        SyncObject target = success.syncObject;
        boolean queues = nanos == Waits.FOR_EVER;
        boolean isTimed = nanos > 0 && !queues;
        self.deadline = isTimed ? self.time + Math.min(nanos, VirtualTime.CENTURY) : self.time;

        boolean succeeds = isPossible.getAsBoolean();
        Effect effect = succeeds ? success : failure(success, queues);
        Access accessOnSuccess = success.step.access;
        effect.enabledWhen(step -> {
            boolean wouldSucceed = isPossible.getAsBoolean();
            step.before = target.state;
            step.after = target.state;
            step.kind = wouldSucceed ? step.intent : EventKind.READ;
            step.access = wouldSucceed ? accessOnSuccess : Access.READ;
            step.markAttempt(wouldSucceed);
            return wouldSucceed || !isTimed || self.isInterrupted() ? Readiness.ENABLED : Readiness.ENABLED_BY_TIMEOUT;
        });
        if (isTimed) {
            VirtualTime.noteWait(run);
        }
        if (!run.perform(effect)) {
            return false;
        }
        if (!succeeds && isTimed && !self.isInterrupted()) {
            VirtualTime.noteWake(run);
            VirtualTime.measureHoldUp(run);
        }
        if (!succeeds && queues) {
            self.joinQueue(target, true);
        }
        return succeeds;
    }

    private Effect failure(Effect success, boolean queues) {
        VmThread self = run.current;
        Effect effect = Effect.of(success.step).on(success.syncObject).readsState();
        if (queues) {
            return effect.makesProgress();
        }
        return self.isInterrupted() ? effect : effect.waitsUntil(self.deadline);
    }

    /** The state of a lock or a latch, after a step that only reads it. */
    long inspect(SyncObject target) {
        Effect effect = Effect.of(EventKind.READ, Access.READ, target).ordered(MemoryOrder.SEQ_CST).readsState()
                .acquires(target.clock);
        if (run.perform(effect)) {
            effect.step.before = target.state;
            effect.step.after = target.state;
            target.isTried = true;
            run.spinDetector.checkPolling(target);
        }
        return target.state;
    }
}
