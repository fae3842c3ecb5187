package heddle.vm;

import heddle.wire.Event;
import heddle.wire.EventKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Recognises loop iterations that change nothing, so that busy waiting needs no annotation and an endless loop
 * is a proved hang.
 *
 * <p>At a loop's head the frame is copied, and the thread opens a journal of what it reads. Anything that
 * cannot be undone is progress, and closes the journal. If the loop comes round with the same frame, the same
 * locks and no progress, it would only repeat until something that it read changes. Every judgement rests on
 * the thread's own history alone, so it is the same in all equivalent schedules.
 */
final class Spinning {
    /** One loop of one frame, and that frame as it was last sampled. */
    static final class Loop {
        int head;
        Loop next;
        int steps;
        /** Rounds since its last step. It is sampled anew at each power of two (Brent's cycle finding). */
        int quietRounds;
        long progress;
        int journalStart;
        long[] values;
        Object[] refs;
    }

    /** A slot or a point as it was read, or a lock that was taken (1) or let go (-1). */
    private record Entry(Obj object, int slot, long value, Object ref, Point point, int locks) {
        boolean isStale() {
            return object != null ? object.values[slot] != value || object.refs[slot] != ref
                    : locks == 0 && point.state != value;
        }
    }

    /** What one thread has read since the head of a loop. Nested loops share it. */
    static final class Journal {
        private static final int CAPACITY = 4096;

        boolean isOpen;
        private final List<Entry> entries = new ArrayList<>();
        private long progress = 1;
        /** The thread's own objects from here on were born since the last sample, and do not count. */
        private long bornFrom;
        private int idleFrom;

        void noteProgress() {
            if (isOpen) {
                isOpen = false;
                progress++;
                entries.clear();
            }
        }

        void read(VmThread self, Obj object, int slot) {
            if (!isNewborn(self, object)) {
                add(new Entry(object, slot, object.values[slot], object.refs[slot], null, 0));
            }
        }

        /** Call it first. Storing what is there already is idle for as long as that stays there. */
        void write(VmThread self, Obj object, int slot, long value, Object ref) {
            if (object.values[slot] == value && object.refs[slot] == ref) {
                read(self, object, slot);
            } else if (!isNewborn(self, object)) {
                noteProgress();
            }
        }

        void read(Point point) {
            add(new Entry(null, 0, point.state, null, point, 0));
        }

        void lock(Point point, int change) {
            add(new Entry(null, 0, 0, null, point, change));
        }

        /** Whether the idle iteration would now read something new. */
        boolean isStale() {
            return entries.subList(idleFrom, entries.size()).stream().anyMatch(Entry::isStale);
        }

        private boolean isNewborn(VmThread self, Obj object) {
            return object.address >= bornFrom && object.address < self.nextAddress;
        }

        private void add(Entry entry) {
            if (entries.size() == CAPACITY) {
                noteProgress();
            } else if (isOpen) {
                entries.add(entry);
            }
        }

        /** Whether it let go of just the locks that it took. */
        private boolean balancesLocks(int from) {
            Map<Point, Integer> held = new HashMap<>();
            for (Entry entry : entries.subList(from, entries.size())) {
                if (entry.locks() != 0 && held.merge(entry.point(), entry.locks(), Integer::sum) < 0) {
                    return false;
                }
            }
            return held.values().stream().allMatch(count -> count == 0);
        }
    }

    private static final int FIRST_QUIET_SAMPLE = 16;

    private final Run run;

    Spinning(Run run) {
        this.run = run;
    }

    /** Returns whether the running thread goes on into the loop. */
    boolean passHead(Frame frame) {
        VmThread self = run.current;
        if (self.isSpinning) {
            return awaitChange(self);
        }
        run.spendRound();
        Loop loop = frame.loops;
        while (loop != null && loop.head != frame.pc) {
            loop = loop.next;
        }
        if (loop == null) {
            loop = addLoop(frame);
        } else if (repeats(self.journal, loop, frame) && isIdle(self.journal, loop)) {
            return awaitChange(self);
        }
        boolean hasStepped = loop.steps != self.stepCount;
        loop.steps = self.stepCount;
        loop.quietRounds = hasStepped ? 0 : loop.quietRounds + 1;
        if (hasStepped ? !run.scheduler.isAlone()
                : loop.quietRounds >= FIRST_QUIET_SAMPLE && Integer.bitCount(loop.quietRounds) == 1) {
            sample(self, loop, frame);
        }
        return true;
    }

    private static Loop addLoop(Frame frame) {
        Loop loop = new Loop();
        loop.head = frame.pc;
        loop.steps = -1;
        loop.next = frame.loops;
        frame.loops = loop;
        return loop;
    }

    private static void sample(VmThread self, Loop loop, Frame frame) {
        Journal journal = self.journal;
        if (journal.entries.size() > Journal.CAPACITY / 2) {
            journal.noteProgress();
        }
        journal.isOpen = true;
        journal.bornFrom = self.nextAddress;
        loop.progress = journal.progress;
        loop.journalStart = journal.entries.size();
        loop.values = Arrays.copyOf(frame.values, frame.top);
        loop.refs = Arrays.copyOf(frame.refs, frame.top);
    }

    private static boolean repeats(Journal journal, Loop loop, Frame frame) {
        if (loop.progress != journal.progress) {
            return false;
        }
        for (int i = 0; i < loop.values.length; i++) {
            if (loop.values[i] != frame.values[i] || loop.refs[i] != frame.refs[i]) {
                return false;
            }
        }
        return true;
    }

    private boolean isIdle(Journal journal, Loop loop) {
        if (!journal.balancesLocks(loop.journalStart)) {
            return false;
        }
        for (Entry entry : journal.entries.subList(loop.journalStart, journal.entries.size())) {
            if (entry.locks() != 0) {
                entry.point().isPolled = true;
                run.sync.checkPolling(entry.point());
            }
        }
        journal.idleFrom = loop.journalStart;
        return true;
    }

    private boolean awaitChange(VmThread self) {
        if (run.test.spinningStops || run.scheduler.isAlone()) {
            run.scheduler.stop(VmThread.Stop.SPIN);
            return false;
        }
        self.isSpinning = run.scheduler.take(new Event(EventKind.RESUME),
                step -> self.journal.isStale() ? VmThread.Readiness.READY : VmThread.Readiness.BLOCKED) == null;
        if (!self.isSpinning) {
            self.journal.noteProgress();
        }
        return !self.isSpinning;
    }
}
