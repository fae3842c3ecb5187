package heddle.vm;

import heddle.program.Field;
import heddle.wire.Trace;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The races that a run has reported. Two lines of the user's have one finding, but the library behind them may race on many
 * fields, and the first can be the most harmless. So that finding's message lists the others.
 */
final class ReportedRaces {
    private record Reported(Trace.Failure failure, Set<String> fields) {}

    /** It leaves room for one more name in a trace's text. */
    private static final int LONGEST_MESSAGE = 900;
    private static final String AND_MORE = ", ...";

    private final Run run;
    /** By two sites in one long. */
    private final Map<Long, Reported> bySites = new HashMap<>();

    ReportedRaces(Run run) {
        this.run = run;
    }

    boolean has(int site, int otherSite) {
        return bySites.containsKey(keyOf(site, otherSite));
    }

    void add(int site, int otherSite, Effect access, Trace.Failure failure) {
        bySites.put(keyOf(site, otherSite), new Reported(failure, new HashSet<>(Set.of(nameOf(access)))));
    }

    /** The sites have been reported already. */
    void addFurther(int site, int otherSite, Effect access) {
        Reported reported = bySites.get(keyOf(site, otherSite));
        Trace.Failure failure = reported.failure();
        if (run.explanations == null || failure.message.endsWith(AND_MORE) || !reported.fields().add(nameOf(access))) {
            return;
        }
        // The engine checks stale reads against the memory model only up to the finding.
        if (run.trace.events.stream().skip(failure.position).anyMatch(event -> event.missed != 0)) {
            return;
        }
        String opening = reported.fields().size() == 2 ? "; these lines also race on " : ", ";
        failure.message += failure.message.length() < LONGEST_MESSAGE ? opening + nameOf(access) : AND_MORE;
    }

    private static long keyOf(int site, int otherSite) {
        return (long) site << Integer.SIZE | otherSite;
    }

    private String nameOf(Effect access) {
        Obj object = access.object;
        if (object.type.isArray()) {
            return object.type.simpleName();
        }
        boolean isStatic = object == run.machine.stateOf(object.type).statics;
        Field field = !isStatic ? object.type.fieldAt(access.slot) : object.type.fields.stream()
                .filter(each -> each.isStatic && each.slot == access.slot).findAny().orElse(null);
        String owner = (field == null ? object.type : field.owner).name;
        return owner.substring(owner.lastIndexOf('/') + 1) + (field == null ? "" : "." + field.node.name);
    }
}
