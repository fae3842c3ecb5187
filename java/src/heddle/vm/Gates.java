package heddle.vm;

import heddle.program.JavaClass;
import heddle.wire.Access;
import heddle.wire.Event;
import heddle.wire.EventKind;
import heddle.wire.MemoryOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Holds a thread back before an operation on a {@link Guard}, until that operation would not wait.
 *
 * <p>To an unfair synchroniser, a thread that has waited is the same as one that comes late. So the search need not try
 * both, nor the order of the waiters. That fails where the program can see the waiters, or where one can hold up
 * another. The guard's address is then watched, and its gate stays open. An open gate is always right, since the JDK's
 * code behind it can still wait.
 */
public final class Gates {
    /** {@code FutureTask.COMPLETING}. The later states are final. */
    private static final int COMPLETING = 1;
    /** The state of the queue of a guard's root, once a pool that shares the guard has been shut down. */
    private static final long SHUT_DOWN = 1;

    private final Run run;
    /** For each future, the last step that found it not done. */
    private final Map<Guard, Integer> completions = new HashMap<>();

    Gates(Run run) {
        this.run = run;
    }

    /** Before an untimed wait for a permit, an element or a result. Returns false if the thread has to wait. */
    public boolean pass(Obj synchroniser) {
        VmThread self = run.current;
        boolean hasGate = hasGate(synchroniser.guard) && synchroniser.guard.root == synchroniser;
        if (self.granted == null && (!hasGate || waitsNoticeably(self))) {
            return true;
        }
        run.permits.noteHiddenPark();
        return await(synchroniser.guard);
    }

    /** Before a pool's worker looks for its next task. It may have to wait. */
    public void passAsWorker(Obj pool) {
        if (hasGate(pool.guard) && !run.permits.areHiddenParksSteps() && hasFixedSize(pool)) {
            run.permits.noteHiddenPark();
            await(pool.guard);
        }
    }

    /** The program looks at who waits, or does what makes that matter. */
    public void inspect(Obj synchroniser) {
        if (synchroniser.guard != null) {
            run.requireWatched(synchroniser.guard.address());
        }
    }

    public boolean isInspected(Obj synchroniser) {
        return synchroniser.guard == null || run.watches(synchroniser.guard.address());
    }

    /** Call in the step that shuts the pool down. */
    public void openForGood(Obj pool) {
        if (pool.guard != null) {
            run.waits.queueOf(pool.guard.root).state = SHUT_DOWN;
        }
    }

    /** A step on the guard begins. */
    void noteStep(Guard guard, Event step) {
        step.before = isOpen(guard) ? 1 : 0;
        // The rest of the operation has yet to run, and the search only loses time by taking a gate for open.
        step.after = 1;
        if (guard.isFuture && step.before == 0 && step.access == Access.WRITE) {
            completions.put(guard, step.id);
        }
    }

    private boolean hasGate(Guard guard) {
        return guard != null && !guard.isFair && !run.watches(guard.address());
    }

    /** An interrupt would end the wait, the wait would use up a permit, or a {@code ForkJoinPool} would add a worker. */
    private boolean waitsNoticeably(VmThread thread) {
        return thread.isInterrupted() || run.watches(thread.object.addressOf(VmThread.interruptFlagOf(thread.object)))
                || run.permits.areHiddenParksSteps()
                || thread.object.type.extendsClass("java/util/concurrent/ForkJoinWorkerThread");
    }

    /** The workers of any other pool wait with a time limit. The setters of these fields inspect the pool. */
    private static boolean hasFixedSize(Obj pool) {
        JavaClass type = GuardedClasses.synchroniserAmong(pool.type);
        int core = type.knownField("corePoolSize").slot;
        int maximum = type.knownField("maximumPoolSize").slot;
        // Two sizes that depend on inputs are equal for all of them only if they have one expression.
        return pool.values[core] == pool.values[maximum] && pool.refs[core] == pool.refs[maximum];
    }

    private boolean await(Guard guard) {
        if (guard.isFuture) {
            return awaitCompletion(guard);
        }
        Effect effect = Guards.stepOn(guard, EventKind.TAKE, Access.WRITE);
        return run.guards.step(guard, effect.enabledWhen(step -> Readiness.enabledIf(isOpen(guard))));
    }

    /** A future stays done, so this wait races with nothing. */
    private boolean awaitCompletion(Guard guard) {
        Effect effect = Effect.of(EventKind.RESUME, Access.NONE, guard.newSyncObject()).ordered(MemoryOrder.ACQUIRE);
        return run.perform(effect.enabledWhen(step -> {
            boolean isDone = isOpen(guard);
            step.source = isDone ? completions.getOrDefault(guard, Event.NONE) : Event.NONE;
            return Readiness.enabledIf(isDone);
        }));
    }

    private boolean isOpen(Guard guard) {
        if (guard.isFuture) {
            return guard.root.values[guard.listed.knownField("state").slot] > COMPLETING;
        }
        List<String> path = guard.pathToCounter;
        if (path.isEmpty() || !hasGate(guard) || run.waits.queueOf(guard.root).state == SHUT_DOWN) {
            return true;
        }
        Obj holder = guard.root;
        int slot = guard.listed.knownField(path.get(0)).slot;
        for (String field : path.subList(1, path.size())) {
            holder = (Obj) holder.refs[slot];
            if (holder == null) {
                // The synchroniser is being constructed.
                return true;
            }
            slot = holder.slotOf(field);
        }
        // Only the JDK's code branches on a count that depends on inputs.
        return holder.refs[slot] != null || holder.values[slot] > 0;
    }
}
