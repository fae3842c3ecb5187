package heddle.vm;

import heddle.program.Field;
import heddle.program.JavaClass;
import heddle.wire.AssumptionKind;
import heddle.wire.MemoryOrder;

/**
 * Java lets a thread publish an immutable object by a plain write (JLS 17.5), so such a write may race with reads and
 * with other such writes. It may not race with a write if either replaces an object that its thread had read: that loses
 * an update.
 *
 * <p>A race of this kind is no finding, so its stale reads have to be searched. Once one is seen, an address for the slot
 * joins the watch set, and its plain accesses are then taken as opaque ones.
 */
final class Publications {
    /** What a write does, as far as this rule cares. */
    enum Kind { NONE, PUBLISHES, REPLACES }

    private Publications() {}

    static Kind kindOf(Run run, Effect write, boolean hasReadObject) {
        if (write.isAtomic || !(write.storedRef instanceof Obj object) || object.type.isArray()) {
            return Kind.NONE;
        }
        // Libraries also cache constants, and objects with caches of their own that are still empty. In the user's code,
        // a constant is more likely a flag, and an object without fields a lock.
        boolean isLibrary = run.current.frame.method.owner.origin == JavaClass.Origin.LIBRARY;
        if (!isLibrary && (!run.current.hasAllocated(object) || object.length() == 0)) {
            return Kind.NONE;
        }
        for (int slot = 0; slot < object.length(); slot++) {
            Field field = object.type.fieldAt(slot);
            boolean isEmpty = object.values[slot] == 0 && object.refs[slot] == null;
            boolean isCache = field.hasBenignRaces || field.isUntracked || isLibrary && isEmpty;
            if (!field.isFinal && !isCache) {
                return Kind.NONE;
            }
        }
        return hasReadObject ? Kind.REPLACES : Kind.PUBLISHES;
    }

    /** A race on the slot has been excused. */
    static void note(Run run, long address) {
        run.trace.addAssumption(AssumptionKind.PUBLISHING_FIELD_IS_OPAQUE);
        if (run.test.semantics().hasWeakMemory() && !run.watches(Addresses.ofPublication(address))) {
            run.trace.addRacing(Addresses.ofPublication(address), 1);
        }
    }

    /** The order with which a step on a slot is taken, if the code asks for this one. */
    static MemoryOrder orderOfStep(Run run, Effect access, MemoryOrder order) {
        // On another path the address can hold another field, even a final one.
        boolean canPublish = access.onRace == Effect.OnRace.REPORT || access.object.isProgramsArray;
        boolean publishes = order == MemoryOrder.PLAIN && canPublish && run.test.semantics().hasWeakMemory()
                && run.watches(Addresses.ofPublication(access.step.address));
        return publishes ? MemoryOrder.RELAXED : order;
    }
}
