package heddle.vm;

import heddle.program.JavaClass;
import heddle.program.NotFollowed;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * heddle collects nothing. A JVM need not either, but it does on {@code System.gc()}, and tests for leaks rely on that. So a
 * run ends there if the program could tell the difference.
 */
public final class Garbage {
    private static final int NO_SLOT = -1;

    private final Deque<Obj> left = new ArrayDeque<>();
    private final Set<Obj> reached = new HashSet<>();
    private final List<Obj> referents = new ArrayList<>();

    private Garbage() {}

    public static void requireNoneShows(Run run) {
        if (run.machine.classes.userClasses().stream().anyMatch(type -> type.methods.containsKey("finalize()V"))) {
            throw NotFollowed.operation("a collection in a program with finalisers");
        }
        Garbage walk = new Garbage();
        walk.addRoots(run);
        if (walk.findsLooseReferent()) {
            throw NotFollowed.operation("a collection that would clear a weak or phantom reference");
        }
    }

    private void addRoots(Run run) {
        run.machine.persistentHeap.used().forEach(this::reach);
        for (VmThread thread : run.scheduler.live) {
            reach(thread.object);
            for (Frame frame = thread.frame; frame != null; frame = frame.caller) {
                for (int slot = 0; slot < frame.top; slot++) {
                    reach(frame.refs[slot]);
                }
            }
        }
    }

    private boolean findsLooseReferent() {
        while (!left.isEmpty()) {
            Obj object = left.remove();
            int weakSlot = !object.isInternal && isClearable(object.type) ? object.slotOf("referent") : NO_SLOT;
            for (int slot = 0; slot < object.length(); slot++) {
                if (slot != weakSlot) {
                    reach(object.refs[slot]);
                } else if (object.refs[slot] instanceof Obj referent) {
                    referents.add(referent);
                }
            }
        }
        // A class or a constant stays. What an initialiser made may be held by its other objects, which are not walked.
        return referents.stream().anyMatch(each -> !each.isPersistent && !reached.contains(each));
    }

    /** Nobody can ask for a thread-local that has been lost, and a soft reference outlasts a collection. */
    private static boolean isClearable(JavaClass type) {
        return (type.extendsClass("java/lang/ref/WeakReference") || type.extendsClass("java/lang/ref/PhantomReference"))
                && !type.name.startsWith("java/lang/ThreadLocal$");
    }

    private void reach(Object ref) {
        if (ref instanceof Obj object && reached.add(object)) {
            left.add(object);
        }
    }
}
