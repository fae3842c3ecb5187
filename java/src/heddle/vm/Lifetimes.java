package heddle.vm;

import heddle.program.NotFollowed;
import heddle.wire.Access;
import heddle.wire.Event;
import heddle.wire.EventKind;
import heddle.wire.FindingKind;

/** Starts, ends and joins threads. An operation may have to wait, as those of {@link Sync} do. */
public final class Lifetimes {
    static final int REGION_BITS = 33;

    private final Run run;
    private int census = 1;
    private int userThreads = 1;

    Lifetimes(Run run) {
        this.run = run;
    }

    public void start(Obj thread, boolean isDaemon) {
        if (run.isInitializer) {
            throw new NotFollowed("the JDK starts a thread of its own, which heddle cannot follow");
        }
        VmThread self = run.current;
        int id = run.machine.channel.threadId(self.id, self.childCount);
        if (id == Event.NONE) {
            throw new NotFollowed("the program makes more threads than heddle can tell apart");
        }
        Event wanted = new Event(EventKind.CREATE);
        wanted.other = id;
        Event step = run.scheduler.take(wanted, null);
        if (step == null) {
            return;
        }
        self.childCount++;
        self.journal.noteProgress();
        VmThread child = run.scheduler.add(id, id + 1L << REGION_BITS);
        thread.peer = child;
        child.object = thread;
        child.isDaemon = isDaemon;
        userThreads += isDaemon ? 0 : 1;
        child.time = self.time;
        child.origin = step.site;
        child.initialized.or(self.initialized);
        child.usable.or(self.initialized);
        child.frame = new Frame(run.machine.classes.model("Threads", "live"), null);
        child.frame.refs[0] = thread;
        child.next = new Event(EventKind.START);
        child.next.site = step.site;
        child.next.source = step.id;
        child.isWaiting = true;
        run.sync.releaseInto(child.clock);
    }

    /** A thread's end is a step only in programs that can tell when it comes, other than by a plain join. */
    void end() {
        VmThread self = run.current;
        if (run.test.watches(self.end.address) && !run.sync.countDown(self.end, 1)) {
            return;
        }
        self.end.state = 1;
        run.scheduler.stop(VmThread.Stop.ENDED);
        run.scheduler.live.remove(self);
        if (!self.isDaemon && --userThreads == 0) {
            run.limitStepsAfterExit();
        }
    }

    public void join(VmThread target) {
        Event wanted = new Event(EventKind.JOIN);
        wanted.other = target.id;
        Event step = run.scheduler.take(wanted, next -> {
            next.source = target.end.state == 0 ? Event.NONE : target.lastStep;
            return target.end.state == 0 ? VmThread.Readiness.BLOCKED : VmThread.Readiness.READY;
        });
        if (step != null) {
            learnFrom(target);
        }
    }

    /** Whether it has ended, within so long. It waits and queues as {@link Sync#tryLock} does. */
    public boolean tryJoin(VmThread target, long nanos) {
        if (!run.scheduler.isAlone()) {
            run.requireWatched(target.end.address);
        }
        Event wanted = new Event(EventKind.JOIN, Access.READ, target.end.address, 1);
        wanted.other = target.id;
        if (!run.sync.pass(wanted, target.end, 1, nanos)) {
            return false;
        }
        learnFrom(target);
        return true;
    }

    private void learnFrom(VmThread ended) {
        VmThread self = run.current;
        self.clock.join(ended.clock);
        self.time = Math.max(self.time, ended.time);
        self.initialized.or(ended.initialized);
        self.usable.or(ended.initialized);
        if (!ended.isJoined) {
            ended.isJoined = true;
            run.scheduler.unjoined--;
        }
    }

    /** The name of a {@code Thread.State} that a live thread could be in now. */
    public String stateOf(VmThread thread) {
        run.current.noteProgress();
        VmThread.Readiness readiness = thread.readiness();
        if (readiness == VmThread.Readiness.READY || thread.stop != null || thread.isSpinning) {
            return "RUNNABLE";
        }
        boolean wantsMonitor = thread.next.intent == EventKind.LOCK && !thread.wantedLock.parks;
        return wantsMonitor ? "BLOCKED" : readiness == VmThread.Readiness.RELUCTANT ? "TIMED_WAITING" : "WAITING";
    }

    /** Adds to the number of live threads, and returns it. Only a program that asks for it pays with steps. */
    public int count(int change) {
        if (change == 0) {
            run.requireWatched(Run.Pseudo.CENSUS.address());
        }
        if (run.test.watches(Run.Pseudo.CENSUS.address()) && run.scheduler.touch(Run.Pseudo.CENSUS)) {
            run.current.journal.noteProgress();
            census += change;
        }
        return census;
    }

    /** The running thread exits the JVM. The others go on for a while: they might have come first. */
    public void exit(int status) {
        run.trace.exitStatus = status;
        run.limitStepsAfterExit();
        if (status != 0 && run.test.looksFor(FindingKind.EXIT_STATUS)) {
            run.fail(FindingKind.EXIT_STATUS, "the program exits with status " + status, run.current.stack());
        } else {
            run.scheduler.stop(VmThread.Stop.EXIT);
        }
    }
}
