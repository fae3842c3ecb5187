package heddle.vm;

import heddle.program.JavaClass;
import java.util.HashMap;
import java.util.Map;

/**
 * Takes no steps for monitors that threads never compete for, such as those of the {@code StringBuffer}s and
 * {@code Vector}s of an old library. They can be nearly all the steps of a run.
 *
 * <p>Such a monitor is treated as a plain variable is. While its last release happens before each entry, the order of the
 * entries is the same in all equivalent schedules. An entry that is not ordered so is a race, and makes the monitor's class
 * <em>contended</em>: the monitors of all its objects take steps from there on, and an address for it joins the watch set.
 *
 * <p>A complete search starts over for each such class, and older witnesses hold all the steps. So this begins only
 * once a run has spent much on these monitors, and {@link #SWITCH} is watched.
 */
final class PrivateMonitors {
    /** What is known of the monitors of one class. */
    private static final class Usage {
        private long address;
        private boolean isContended;
        private int steps;
    }

    private static final long SWITCH = Addresses.ofConstant("private monitors");
    private static final int STEPS_PER_ENTRY = 2;
    /** They are worth leaving out if they are so many steps, and one in so many of the run's. */
    private static final int FEWEST_STEPS = 256;
    private static final int SMALLEST_SHARE = 4;

    private final Run run;
    private final Map<JavaClass, Usage> usages = new HashMap<>();

    PrivateMonitors(Run run) {
        this.run = run;
    }

    /** Call before the running thread takes a lock that it does not hold. */
    void checkEntry(SyncObject lock) {
        if (!canBePrivate(lock)) {
            return;
        }
        Usage usage = usageOf(lock.holder.type);
        if (!usage.isContended && (lock.owner != null || !run.current.clock.covers(lock.clock))) {
            if (areOn()) {
                run.trace.addRacing(usage.address, 1);
            }
            usage.isContended = true;
        }
        if (run.current.granted != null) {
            usage.steps += STEPS_PER_ENTRY;
        }
    }

    /** Whether the running thread takes the lock, or lets it go, without a step. */
    boolean isPrivate(SyncObject lock) {
        return canBePrivate(lock) && areOn() && !usageOf(lock.holder.type).isContended;
    }

    /** As the run ends. */
    void turnOnIfWorthIt() {
        int steps = 0;
        for (Usage usage : usages.values()) {
            steps += usage.isContended ? 0 : usage.steps;
        }
        if (steps < Math.max(FEWEST_STEPS, run.trace.events.size() / SMALLEST_SHARE) || areOn()
                || run.test.recording().explain()) {
            return;
        }
        run.trace.addRacing(SWITCH, 1);
        usages.values().stream().filter(usage -> usage.isContended).mapToLong(usage -> usage.address).sorted()
                .forEach(address -> run.trace.addRacing(address, 1));
    }

    private boolean areOn() {
        return run.watches(SWITCH);
    }

    /** A lock that parks can be tried. Under fresh reads, nothing may pass between threads but through steps. */
    private boolean canBePrivate(SyncObject lock) {
        return !run.scheduler.isAlone() && lock.holder != null && !lock.parks && lock.guard == null
                && !run.test.semantics().freshReads() && !run.current.frame.isHidden;
    }

    private Usage usageOf(JavaClass type) {
        Usage usage = usages.get(type);
        if (usage == null) {
            usage = new Usage();
            usage.address = Addresses.ofConstant("monitors of " + type.identity);
            usage.isContended = run.watches(usage.address);
            usages.put(type, usage);
        }
        return usage;
    }
}
