package heddle.vm;

import heddle.program.JavaClass;
import heddle.wire.FindingKind;
import heddle.wire.Trace;
import java.util.HashSet;
import java.util.Set;

/**
 * Finds accesses that nothing orders, with the happens-before of the Java memory model. A slot that races
 * becomes watched: from the next run on, each access to it is a step.
 */
final class Races {
    /** The accesses to one slot that later ones may still race with, and what its writes released. */
    static final class Cell {
        Past latest;
        Clock released;
    }

    private static final class Past {
        Past earlier;
        VmThread thread;
        int tick;
        int site;
        boolean writes;
        boolean isAtomic;
        boolean isQuiet;
    }

    private final Run run;
    private final Set<Long> reportedPairs = new HashSet<>();

    Races(Run run) {
        this.run = run;
    }

    Cell cellOf(Obj object, int slot) {
        if (object.cells == null) {
            object.cells = new Cell[object.length()];
            run.machine.touch(object);
        }
        if (object.cells[slot] == null) {
            object.cells[slot] = new Cell();
        }
        return object.cells[slot];
    }

    /** Checks an access by the running thread against earlier ones, and remembers it. */
    void check(Cell cell, long address, int size, boolean writes, boolean isAtomic, boolean isQuiet) {
        VmThread self = run.current;
        Past now = cell.latest;
        int tick = self.clock.at(self.rank);
        if (now != null && now.thread == self && now.tick == tick && now.writes == writes && now.isAtomic == isAtomic
                && now.isQuiet == isQuiet) {
            return;
        }
        now = new Past();
        now.thread = self;
        now.tick = tick;
        now.site = self.userSite();
        now.writes = writes;
        now.isAtomic = isAtomic;
        now.isQuiet = isQuiet;
        Past kept = now;
        for (Past past = cell.latest; past != null; past = past.earlier) {
            boolean isOrdered = past.tick <= self.clock.at(past.thread.rank);
            if (!isOrdered && (writes || past.writes) && !(isAtomic && past.isAtomic)) {
                onRace(address, size, now, past);
            }
            if (!isOrdered || !covers(now, past)) {
                kept.earlier = past;
                kept = past;
            }
        }
        kept.earlier = null;
        cell.latest = now;
        if (run.test.listTouches) {
            run.trace.touches.add(new Trace.Touch(new Trace.Range(address, size), now.site, self.id, writes));
        }
    }

    /** Whether all that races with {@code earlier} would also race with {@code later}, and as loudly. */
    private static boolean covers(Past later, Past earlier) {
        return (later.writes || !earlier.writes) && (!later.isAtomic || earlier.isAtomic)
                && (!later.isQuiet || earlier.isQuiet);
    }

    private void onRace(long address, int size, Past now, Past past) {
        if (!run.test.watches(address)) {
            run.addRacing(address, size);
        }
        if (now.isQuiet || past.isQuiet || !run.test.looksFor(FindingKind.DATA_RACE)
                || !reportedPairs.add((long) now.site << Integer.SIZE | past.site)) {
            return;
        }
        Frame frame = run.current.frame;
        String where = frame.method.owner.origin == JavaClass.Origin.USER || frame.method.isModel ? ""
                : " in " + frame.method;
        Trace.Failure failure = run.report(FindingKind.DATA_RACE, "nothing orders this " + wordFor(now) + where
                + " and another thread's " + wordFor(past), run.current.stack());
        failure.otherThread = past.thread.id;
        failure.otherSite = past.site;
        failure.object = frame.instruction().object;
    }

    private static String wordFor(Past access) {
        return (access.isAtomic ? "atomic " : "") + (access.writes ? "write" : "read");
    }
}
