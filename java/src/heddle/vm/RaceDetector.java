package heddle.vm;

import heddle.program.Field;
import heddle.program.JavaClass;
import heddle.wire.FindingKind;
import heddle.wire.Gap;
import heddle.wire.GapKind;
import heddle.wire.Suppressions;
import heddle.wire.Trace;
import java.util.BitSet;

/**
 * Finds accesses that happens-before does not order, by vector clocks and epochs as in FastTrack (Flanagan and
 * Freund, PLDI 2009). A slot that races becomes watched: from the next run on, each access to it is a step.
 */
final class RaceDetector {
    /** What is known of one slot. */
    static final class Cell {
        /** A list, latest first, of the accesses that later ones may still race with. */
        PastAccess latest;
        /** What the slot's atomic writes released, or null. */
        Clock released;
        /** By their indices, the threads whose last read found an object. Null if there are none. */
        BitSet readersOfObject;
    }

    /** The calls that led to an access, and how many events came before it. */
    private record Origin(int[] stack, int position) {}

    private static final class PastAccess {
        PastAccess earlier;
        VmThread thread;
        int epoch;
        int site;
        JavaClass client;
        boolean writes;
        boolean isAtomic;
        boolean isBenign;
        Publications.Kind publication;
        /** What suppresses its races, if anything does. */
        int suppression;
        /** Null unless the run has {@link Explanations}. */
        Origin origin;

        boolean conflictsWith(PastAccess other) {
            return (writes || other.writes) && !(isAtomic && other.isAtomic);
        }

        /** Whether each race with an earlier access would also be one with this, and be reported if that would. */
        boolean subsumes(PastAccess other) {
            return (writes || !other.writes) && (!isAtomic || other.isAtomic) && !hides(other);
        }

        private boolean hides(PastAccess other) {
            return isBenign && !other.isBenign || suppression != Suppressions.NONE && other.suppression == Suppressions.NONE
                    || publication != Publications.Kind.NONE && other.writes && other.publication != publication;
        }

        boolean onlyPublishesTo(PastAccess other) {
            if (writes && other.writes) {
                return publication == Publications.Kind.PUBLISHES && other.publication == Publications.Kind.PUBLISHES;
            }
            return publication != Publications.Kind.NONE || other.publication != Publications.Kind.NONE;
        }

        String describe() {
            return (isAtomic ? "atomic " : "") + (writes ? "write" : "read");
        }
    }

    private final Run run;
    /** Null if there are none. */
    private final Suppressions suppressions;
    private final ReportedRaces reported;

    RaceDetector(Run run) {
        this.run = run;
        reported = new ReportedRaces(run);
        Suppressions all = run.machine.channel.suppressions;
        suppressions = all.isEmpty() ? null : all;
    }

    Cell cellOf(Obj object, int slot) {
        if (object.cells == null) {
            object.cells = new Cell[object.length()];
            run.machine.persistentHeap.touch(object);
        }
        if (object.cells[slot] == null) {
            object.cells[slot] = new Cell();
        }
        return object.cells[slot];
    }

    /** Checks the running thread's access to a slot against earlier ones, and remembers it. */
    void check(Cell cell, Effect effect) {
        VmThread self = run.current;
        int epoch = self.clock.at(self.index);
        boolean isAtomic = effect.isAtomic;
        boolean isBenign = effect.onRace == Effect.OnRace.EXPLORE;
        int suppression = suppressions == null ? Suppressions.NONE : suppressions.forStack(self.stack());
        Publications.Kind publication = effect.type == Field.REFERENCE && !isBenign ? publicationOf(cell, effect)
                : Publications.Kind.NONE;
        PastAccess last = cell.latest;
        boolean isRepeat = last != null && last.thread == self && last.epoch == epoch && last.writes == effect.writesSlot
                && last.isAtomic == isAtomic && last.isBenign == isBenign && last.suppression == suppression
                && last.publication == publication;
        if (isRepeat) {
            return;
        }
        PastAccess access = new PastAccess();
        access.thread = self;
        access.epoch = epoch;
        access.site = self.userSite();
        access.client = self.frame.client;
        access.writes = effect.writesSlot;
        access.isAtomic = isAtomic;
        access.isBenign = isBenign;
        access.suppression = suppression;
        access.publication = publication;
        if (run.explanations != null) {
            access.origin = new Origin(self.stack(), run.trace.events.size());
        }
        effect.object.noteUseBy(self.frame.method);
        add(cell, access, effect);
        if (run.test.recording().touches()) {
            run.trace.touches.add(new Trace.Touch(rangeOf(effect), access.site, self.id, access.writes));
        }
    }

    private Publications.Kind publicationOf(Cell cell, Effect effect) {
        int thread = run.current.index;
        if (effect.writesSlot) {
            return Publications.kindOf(run, effect, cell.readersOfObject != null && cell.readersOfObject.get(thread));
        }
        if (cell.readersOfObject == null && effect.foundRef != null) {
            cell.readersOfObject = new BitSet();
        }
        if (cell.readersOfObject != null) {
            cell.readersOfObject.set(thread, effect.foundRef != null);
        }
        return Publications.Kind.NONE;
    }

    /** Puts an access at the head of the cell's list, and drops the earlier ones that it makes needless. */
    private void add(Cell cell, PastAccess access, Effect effect) {
        PastAccess tail = access;
        for (PastAccess past = cell.latest; past != null; past = past.earlier) {
            boolean isOrdered = past.epoch <= access.thread.clock.at(past.thread.index);
            if (!isOrdered && access.conflictsWith(past)
                    && !FinalFields.isFrozenFor(access.thread, effect.object, past.thread, past.epoch)) {
                onRace(effect, access, past);
            }
            if (!isOrdered || !access.subsumes(past)) {
                tail.earlier = past;
                tail = past;
            }
        }
        tail.earlier = null;
        cell.latest = access;
    }

    private static Trace.Range rangeOf(Effect effect) {
        return new Trace.Range(effect.object.addressOf(effect.slot), Memory.sizeOf(effect.type));
    }

    private void onRace(Effect effect, PastAccess access, PastAccess past) {
        run.consoles.noteInterference();
        Trace.Range range = rangeOf(effect);
        if (!run.watches(range.address())) {
            run.trace.addRacing(range.address(), range.size());
            run.finalFields.noteUnwatchedRace(effect);
        }
        run.finalFields.noteRace(effect);
        boolean isBenign = (access.isBenign || past.isBenign || isJdksOwn(effect.object))
                && !effect.object.isProgramsArray;
        if (!isBenign && access.onlyPublishesTo(past)) {
            Publications.note(run, range.address());
            return;
        }
        if (!run.looksFor(FindingKind.DATA_RACE)) {
            return;
        }
        if (isBenign) {
            noteIfInDoubt(effect.object);
            return;
        }
        int suppression = suppressionOf(access, past);
        if (suppression != Suppressions.NONE) {
            run.trace.suppressedRaces.add(new Trace.SuppressedRace(suppressions.textOf(suppression),
                    Math.min(access.site, past.site), Math.max(access.site, past.site)));
            return;
        }
        ReportedRaces.Key key = new ReportedRaces.Key(access.site, past.site,
                reported.ownerOf(effect, access.client, past.client));
        if (reported.has(key)) {
            reported.addFurther(key, effect);
        } else {
            report(key, effect, access, past);
        }
    }

    /** No program can guard what the JDK keeps for itself, such as the field position that all formats write to. */
    private boolean isJdksOwn(Obj object) {
        return object.isInternal && run.current.frame.method.owner.isJdk();
    }

    /** The JDK has to tolerate races on its own objects and on final fields, whatever the class promises. */
    private void noteIfInDoubt(Obj object) {
        JavaClass accessor = run.current.frame.method.owner;
        if (accessor.hasUnknownSafety && !object.isInternal && !run.finalFields.isAccessed()) {
            run.addGap(Gap.of(GapKind.NOT_FOLLOWED, "a race in " + accessor + ", which may not be thread-safe"));
        }
    }

    private int suppressionOf(PastAccess access, PastAccess past) {
        if (suppressions == null || access.suppression != Suppressions.NONE) {
            return access.suppression;
        }
        int fieldSite = run.current.frame.instruction().fieldSite;
        return past.suppression != Suppressions.NONE ? past.suppression : suppressions.forSite(fieldSite);
    }

    private void report(ReportedRaces.Key key, Effect effect, PastAccess access, PastAccess past) {
        Frame frame = run.current.frame;
        boolean isInLibrary = frame.method.owner.origin != JavaClass.Origin.USER && !frame.method.isModel;
        String message = "nothing orders this " + access.describe() + (isInLibrary ? " in " + frame.method : "")
                + " and another thread's " + past.describe();
        Trace.Failure failure = run.report(FindingKind.DATA_RACE, message, run.current.stack());
        reported.add(key, effect, failure);
        failure.otherThread = past.thread.id;
        failure.otherSite = past.site;
        failure.object = frame.instruction().fieldSite;
        if (run.explanations != null) {
            run.explanations.list(effect);
            failure.memory = rangeOf(effect);
            failure.otherStack = past.origin.stack();
            failure.otherPosition = past.origin.position();
        }
    }
}
