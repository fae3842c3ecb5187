package heddle.vm;

import heddle.program.NotFollowed;
import heddle.wire.Access;
import heddle.wire.Channel;
import heddle.wire.Event;
import heddle.wire.EventKind;
import heddle.wire.FindingKind;
import heddle.wire.Gap;
import heddle.wire.GapKind;
import heddle.wire.MemoryOrder;

/** Starts, ends and joins threads. Each operation takes at most one step, and so may have to wait. */
public final class Lifetimes {
    /** The count of the latch {@link VmThread#end}. */
    private static final long ENDED = 1;

    private final Run run;
    /** The count of live threads is kept only while {@link PseudoObject#THREAD_COUNT} is watched. */
    private int activeCount = 1;
    private int nonDaemonCount = 1;

    Lifetimes(Run run) {
        this.run = run;
    }

    void resumeFrom(Lifetimes prologue) {
        activeCount = prologue.activeCount;
    }

    public void start(Obj thread, boolean isDaemon) {
        if (run.isInitializer) {
            throw new NotFollowed(GapKind.THREAD_STARTED_BY_JDK);
        }
        if (thread.peer != null) {
            noteSecondStart(thread);
        }
        VmThread self = run.current;
        int id = run.machine.channel.threadId(self.id, self.childCount);
        if (id == Event.NONE) {
            throw new NotFollowed(Gap.of(GapKind.THREAD_LIMIT, Channel.MAX_THREADS));
        }
        Clock startClock = new Clock();
        Effect effect = Effect.of(new Event(EventKind.CREATE)).ordered(MemoryOrder.RELEASE).releases(startClock)
                .makesProgress();
        effect.step.other = id;
        if (!run.perform(effect)) {
            return;
        }
        self.childCount++;
        if (!isDaemon) {
            nonDaemonCount++;
        }
        VmThread child = run.scheduler.add(id, Addresses.regionOfThread(id), startClock);
        run.machine.persistentHeap.touch(thread);
        thread.peer = child;
        child.object = thread;
        child.isDaemon = isDaemon;
        child.creator = self;
        child.ordinal = self.childCount - 1;
        child.time = self.time;
        child.creatorsNextAddress = self.nextAddress;
        inheritClasses(child, self);
        prepareFirstStep(child, effect.step);
    }

    /** Whether a run has shown that the thread is started twice, so that its starts have to exclude each other. */
    public boolean isStartContested(Obj thread) {
        return run.watches(addressOfStart(thread));
    }

    public void noteSecondStart(Obj thread) {
        run.requireWatchedInSearch(addressOfStart(thread));
    }

    /** That of a field which only HotSpot uses. */
    private static long addressOfStart(Obj thread) {
        return thread.addressOf(thread.slotOf("eetop"));
    }

    private void prepareFirstStep(VmThread child, Event creation) {
        child.startSite = creation.site;
        child.frame = new Frame(run.machine.classes.model("Threads", "live"), null);
        child.frame.refs[0] = child.object;
        child.next = new Event(EventKind.START);
        child.next.site = creation.site;
        child.next.source = creation.id;
        child.isWaiting = true;
    }

    /** A thread's end is a step only in programs that can tell when it comes, other than by a plain join. */
    void end() {
        VmThread self = run.current;
        if (run.watches(self.end.address) && !run.latches.countDown(self.end, ENDED)) {
            return;
        }
        self.end.state = ENDED;
        run.scheduler.stop(VmThread.Stop.ENDED);
        run.scheduler.live.remove(self);
        if (!self.isDaemon) {
            nonDaemonCount--;
            if (nonDaemonCount == 0) {
                run.budget.limitAfterExit();
            }
        }
    }

    public void join(VmThread target) {
        Effect effect = joining(target, new Event(EventKind.JOIN)).ordered(MemoryOrder.ACQUIRE).enabledWhen(step -> {
            step.source = hasEnded(target) ? target.lastStep : Event.NONE;
            return Readiness.enabledIf(hasEnded(target));
        });
        if (run.perform(effect)) {
            noteJoined(target);
        }
    }

    /** Whether the thread has ended. Waits as {@link Attempts#attempt} does. */
    public boolean tryJoin(VmThread target, long nanos) {
        if (!run.scheduler.isAlone()) {
            run.askToWatch(target.end.address);
        }
        Effect effect = joining(target, new Event(EventKind.JOIN, Access.READ, target.end.address, 1)).on(target.end)
                .ordered(MemoryOrder.SEQ_CST);
        boolean succeeded = run.attempts.attempt(effect, () -> hasEnded(target), nanos);
        if (succeeded) {
            noteJoined(target);
        }
        return succeeded;
    }

    private static Effect joining(VmThread target, Event step) {
        step.other = target.id;
        return Effect.of(step).acquires(target.clock).waitsUntil(target.time);
    }

    private static boolean hasEnded(VmThread thread) {
        return thread.end.state == ENDED;
    }

    private void noteJoined(VmThread ended) {
        inheritClasses(run.current, ended);
        run.scheduler.noteJoined(ended);
    }

    /** A class whose initialisation happens before a thread's use of it needs no step there. */
    private static void inheritClasses(VmThread later, VmThread earlier) {
        later.initialized.or(earlier.initialized);
        later.usable.or(earlier.initialized);
    }

    /** The name of a {@code Thread.State} that a live thread could be in now. Asking is no step, and so a gap. */
    public String stateOf(VmThread thread) {
        run.addGap(Gap.of(GapKind.THREAD_STATE_READ));
        run.current.noteProgress();
        Readiness readiness = thread.readiness();
        if (readiness == Readiness.BLOCKED && thread.awaitsDeadline()) {
            return "TIMED_WAITING";
        }
        if (readiness == Readiness.ENABLED || thread.stop != null || thread.isSpinning) {
            return "RUNNABLE";
        }
        if (thread.next.intent == EventKind.LOCK && !thread.nextEffect.syncObject.parks) {
            return "BLOCKED";
        }
        return readiness == Readiness.ENABLED_BY_TIMEOUT ? "TIMED_WAITING" : "WAITING";
    }

    /** Adds to the number of live threads, and returns it. Only a program that asks for it pays with steps. */
    public int count(int change) {
        long address = PseudoObject.THREAD_COUNT.address();
        if (change == 0) {
            run.requireWatched(address);
        }
        // The JDK counts under the monitor of the threads' group.
        Effect effect = Effect.of(EventKind.CALL, PseudoObject.THREAD_COUNT).ordered(MemoryOrder.SEQ_CST).makesProgress();
        if (run.watches(address) && run.perform(effect)) {
            activeCount += change;
        }
        return activeCount;
    }

    /** The running thread exits the JVM. The others go on for a while: they might have come first. */
    public void exit(int status) {
        run.trace.exitStatus = status;
        run.budget.limitAfterExit();
        if (status != 0 && run.looksFor(FindingKind.EXIT_STATUS)) {
            run.fail(FindingKind.EXIT_STATUS, "the program exits with status " + status, run.current.stack());
        } else {
            run.scheduler.stop(VmThread.Stop.EXIT);
        }
    }
}
