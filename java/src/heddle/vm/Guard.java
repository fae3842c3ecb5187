package heddle.vm;

import heddle.program.JavaClass;
import java.util.List;

/** Stands in the trace for all the state of one of the JDK's synchronisers. {@link Guards} has the design. */
final class Guard {
    /** The synchroniser itself. Its other objects are those that its code has allocated. */
    final Obj root;
    /** The JDK's class of the synchroniser. Null for the part of a fair lock. */
    final JavaClass listed;
    final List<String> pathToCounter;
    final boolean isFuture;
    /** It serves its waiters in the order in which they came, so that order has to be searched. */
    boolean isFair;

    Guard(Obj root) {
        this.root = root;
        listed = GuardedClasses.synchroniserAmong(root.type);
        pathToCounter = GuardedClasses.pathToCounter(listed);
        isFuture = root.type.extendsClass(GuardedClasses.FUTURE);
    }

    /** The footprint of its steps, which no monitor, queue or slot has. It is watched once waiters matter. */
    long address() {
        return root.queueAddress() + 1;
    }

    /** A lock, a queue or a permit that only the synchroniser's own code uses. */
    SyncObject newSyncObject() {
        SyncObject made = new SyncObject(address(), root);
        made.guard = this;
        return made;
    }
}
