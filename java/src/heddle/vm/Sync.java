package heddle.vm;

import heddle.wire.Access;
import heddle.wire.Channel;
import heddle.wire.Event;
import heddle.wire.EventKind;
import java.util.function.BooleanSupplier;

/**
 * The few operations from which the models build monitors, locks, conditions, latches and parking. Each takes
 * at most one step, and so may have to wait; its result then means nothing.
 *
 * <p>An interrupt conflicts with every step, so an operation can look at its thread's flag in the same step in
 * which it joins a queue.
 */
public final class Sync {
    public static final long FOR_EVER = Long.MAX_VALUE;
    /** Results of {@link #resume}, as {@code models.Vm} has them. */
    private static final int WOKEN = 0;
    private static final int TIMED_OUT = 1;
    private static final int INTERRUPTED = 2;
    /** A deadline further off than this never comes. */
    private static final long CENTURY = 1_000_000_000L * 3600 * 24 * 365 * 100;

    private final Run run;

    Sync(Run run) {
        this.run = run;
    }

    public Point monitorOf(Obj object) {
        if (run.isInitializer) {
            return new Point(object.address);
        }
        if (object.monitor == null) {
            if (object.isSymbolicBox) {
                run.symbols.concretize("the identity of a boxed value");
            }
            object.monitor = new Point(object.address);
            object.monitor.parks = object.type.extendsClass("java/util/concurrent/locks/AbstractQueuedSynchronizer");
            run.machine.touch(object);
        }
        return object.monitor;
    }

    public Point queueOf(Obj object) {
        if (run.isInitializer) {
            return new Point(object.queueAddress());
        }
        if (object.queue == null) {
            object.queue = new Point(object.queueAddress());
            run.machine.touch(object);
        }
        return object.queue;
    }

    void releaseInto(Clock clock) {
        if (!run.scheduler.isAlone()) {
            clock.join(run.current.clock);
            run.current.clock.tick(run.current.rank);
        }
    }

    /** How many times the running thread holds it. */
    public int holds(Point lock) {
        return run.isInitializer ? 1 : lock.owner == run.current ? lock.holds : 0;
    }

    public boolean lock(Point lock, int times) {
        if (holds(lock) == 0) {
            run.current.wantedLock = lock;
            Event step = run.scheduler.take(stepAt(lock, EventKind.LOCK, Access.WRITE), next -> {
                next.before = lock.state;
                return lock.state == 0 ? VmThread.Readiness.READY : VmThread.Readiness.BLOCKED;
            });
            if (step == null) {
                return false;
            }
            step.after = Point.HELD;
        }
        own(lock, times);
        return true;
    }

    /** Waits at most so long. If that is for ever, it instead joins the lock's queue when it fails. */
    public boolean tryLock(Point lock, long nanos) {
        if (holds(lock) == 0) {
            run.current.wantedLock = lock;
            Event step = attempt(stepAt(lock, EventKind.LOCK, Access.WRITE), lock, () -> lock.state == 0, nanos);
            lock.isTried |= nanos != FOR_EVER;
            checkPolling(lock);
            if (step == null || lock.state != 0) {
                return false;
            }
            step.after = Point.HELD;
        }
        own(lock, 1);
        return true;
    }

    /** Lets go of some of the running thread's holds. */
    public boolean unlock(Point lock, int times) {
        if (holds(lock) == 0) {
            throw new Fault("illegalMonitorState", "current thread is not owner");
        }
        if (lock.holds == times) {
            Event step = run.scheduler.take(stepAt(lock, EventKind.UNLOCK, Access.WRITE), null);
            if (step == null) {
                return false;
            }
            step.before = Point.HELD;
            lock.state = 0;
            lock.owner = null;
            releaseInto(lock.clock);
            wakeAll(lock);
        }
        lock.holds -= times;
        run.current.journal.lock(lock, -times);
        return true;
    }

    private void own(Point lock, int times) {
        lock.state = Point.HELD;
        lock.owner = run.current;
        lock.holds += times;
        run.current.clock.join(lock.clock);
        run.current.journal.lock(lock, times);
    }

    /** The state of a lock or a gate, after a step that only reads it. */
    public long inspect(Point point) {
        Event step = run.scheduler.take(stepAt(point, EventKind.READ, Access.READ), null);
        if (step != null) {
            step.before = point.state;
            step.after = point.state;
            point.isTried = true;
            checkPolling(point);
            run.current.clock.join(point.clock);
            run.current.journal.read(point);
        }
        return point.state;
    }

    void checkPolling(Point lock) {
        if (lock.isPolled && lock.isTried) {
            run.addReason("one thread polls under a lock that another only tries; heddle leaves out the idle rounds");
        }
    }

    /** Whether a gate has been counted down so often. It waits and queues as {@link #tryLock} does. */
    public boolean pass(Point gate, long count, long nanos) {
        return pass(stepAt(gate, EventKind.READ, Access.READ), gate, count, nanos);
    }

    boolean pass(Event wanted, Point gate, long count, long nanos) {
        if (attempt(wanted, gate, () -> gate.state >= count, nanos) == null || gate.state < count) {
            return false;
        }
        run.current.clock.join(gate.clock);
        return true;
    }

    public boolean countDown(Point gate, long count) {
        Event step = run.scheduler.take(stepAt(gate, EventKind.UPDATE, Access.WRITE), null);
        if (step == null) {
            return false;
        }
        step.before = gate.state;
        if (gate.state < count) {
            run.current.journal.noteProgress();
            releaseInto(gate.clock);
            if (++gate.state == count) {
                wakeAll(gate);
            }
        }
        step.after = gate.state;
        return true;
    }

    private Event attempt(Event wanted, Point point, BooleanSupplier succeeds, long nanos) {
        VmThread self = run.current;
        Access access = wanted.access;
        boolean isTimed = nanos > 0 && nanos != FOR_EVER;
        self.deadline = isTimed ? self.time + Math.min(nanos, CENTURY) : self.time;
        Event step = run.scheduler.take(wanted, next -> {
            boolean wins = succeeds.getAsBoolean();
            next.before = point.state;
            next.after = point.state;
            next.kind = wins ? next.intent : EventKind.READ;
            next.access = wins ? access : Access.READ;
            next.flags = Event.ATTEMPT | (wins ? 0 : Event.FAILED);
            return wins || !isTimed || isInterrupted(self) ? VmThread.Readiness.READY : VmThread.Readiness.RELUCTANT;
        });
        if (step != null && !succeeds.getAsBoolean()) {
            self.journal.read(point);
            if (nanos == FOR_EVER) {
                join(point, true);
            } else if (!isInterrupted(self)) {
                self.time = Math.max(self.time, self.deadline);
            }
        }
        return step;
    }

    /** Returns false if an interrupt came first. */
    public boolean enqueue(Point queue, boolean isInterruptible) {
        return run.scheduler.take(stepAt(queue, EventKind.WAIT, Access.WRITE), null) != null
                && join(queue, isInterruptible);
    }

    private boolean join(Point queue, boolean isInterruptible) {
        VmThread self = run.current;
        self.journal.noteProgress();
        if (isInterruptible && isInterrupted(self)) {
            return false;
        }
        self.queue = queue;
        self.lastQueue = queue;
        self.isInterruptible = isInterruptible;
        self.wasInterrupted = false;
        queue.waiters.add(self);
        return true;
    }

    /** Leaves the queue that the running thread joined. If it joined none, an interrupt came first. */
    public int resume(long nanos) {
        VmThread self = run.current;
        Point queue = self.lastQueue;
        if (queue == null) {
            return INTERRUPTED;
        }
        boolean isTimed = nanos < CENTURY;
        if (self.granted == null) {
            self.deadline = isTimed ? self.time + Math.max(nanos, 0) : FOR_EVER;
        }
        Event step = run.scheduler.take(stepAt(queue, EventKind.RESUME, isTimed ? Access.WRITE : Access.NONE), next -> {
            boolean isWoken = self.queue == null;
            next.source = isWoken ? self.wokenBy : Event.NONE;
            next.flags = !isTimed ? 0 : Event.ATTEMPT | (isWoken ? 0 : Event.FAILED);
            return isWoken ? VmThread.Readiness.READY
                    : isTimed ? VmThread.Readiness.RELUCTANT : VmThread.Readiness.BLOCKED;
        });
        if (step == null) {
            return TIMED_OUT;
        }
        self.lastQueue = null;
        if (self.queue != null) {
            queue.waiters.remove(self);
            self.queue = null;
            self.time = Math.max(self.time, self.deadline);
            return TIMED_OUT;
        }
        self.clock.join(self.wakeClock);
        self.time = Math.max(self.time, self.wakeTime);
        return self.wasInterrupted ? INTERRUPTED : WOKEN;
    }

    /** Wakes all, or else the first that came, or else any one: which is then a choice of the schedule. */
    public void notify(Point queue, boolean all, boolean inOrder) {
        Event step = run.scheduler.take(stepAt(queue, EventKind.NOTIFY, Access.WRITE), next -> {
            next.alternatives = all || inOrder ? 1 : Math.max(queue.waiters.size(), 1);
            next.expected = all ? Channel.constant("max_threads") : 1;
            return VmThread.Readiness.READY;
        });
        if (step == null) {
            return;
        }
        run.current.journal.noteProgress();
        if (all) {
            wakeAll(queue);
        } else if (!queue.waiters.isEmpty()) {
            wake(queue.waiters.get(step.choice));
        }
    }

    /** Takes the permit, or else joins its queue. Returns whether the thread has to resume. */
    public boolean park(Point permit) {
        Event step = run.scheduler.take(stepAt(permit, EventKind.WAIT, Access.WRITE), null);
        if (step == null || permit.state == 0) {
            return step != null && join(permit, true);
        }
        step.before = permit.state;
        permit.state = 0;
        run.current.clock.join(permit.clock);
        run.current.journal.noteProgress();
        return false;
    }

    public void unpark(Point permit) {
        Event step = run.scheduler.take(stepAt(permit, EventKind.NOTIFY, Access.WRITE), null);
        if (step != null) {
            run.current.journal.noteProgress();
            step.expected = 1;
            step.before = permit.state;
            permit.state = permit.waiters.isEmpty() ? 1 : 0;
            step.after = permit.state;
            releaseInto(permit.clock);
            wakeAll(permit);
        }
    }

    /** Returns whether it did so; if not, it has to wait. */
    public boolean interrupt(Obj thread) {
        int flag = thread.slotOf("interrupted");
        run.requireWatched(thread.addressOf(flag));
        Event step = run.scheduler.take(new Event(EventKind.WRITE, Access.EVERYTHING, thread.addressOf(flag),
                Integer.BYTES), null);
        if (step == null) {
            return false;
        }
        step.before = thread.values[flag];
        step.after = 1;
        run.memory.publish(thread, flag, 1);
        if (thread.peer instanceof VmThread target && target.queue != null && target.isInterruptible) {
            target.wasInterrupted = true;
            wake(target);
        }
        return true;
    }

    private static boolean isInterrupted(VmThread thread) {
        return thread.object != null && thread.object.values[thread.object.slotOf("interrupted")] != 0;
    }

    public void sleep(long nanos) {
        run.current.time = Math.min(run.current.time + Math.min(nanos, CENTURY), CENTURY);
        run.current.yielded = true;
    }

    /** Readings draw apart, so that a loop which watches the clock comes to its end. */
    public long readClock() {
        VmThread self = run.current;
        run.addAssumption("one sequence of clock readings");
        self.journal.noteProgress();
        self.time += 1000L << Math.min(self.clockReadings++ / 8, 14);
        return self.time;
    }

    private void wakeAll(Point queue) {
        while (!queue.waiters.isEmpty()) {
            wake(queue.waiters.get(0));
        }
    }

    private void wake(VmThread waiter) {
        waiter.queue.waiters.remove(waiter);
        waiter.queue = null;
        waiter.wokenBy = run.current.lastStep;
        waiter.wakeTime = run.current.time;
        releaseInto(waiter.wakeClock);
    }

    private static Event stepAt(Point point, EventKind kind, Access access) {
        return new Event(kind, access, point.address, 1);
    }
}
