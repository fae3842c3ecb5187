package heddle.vm;

import heddle.program.Field;
import heddle.program.JavaClass;
import heddle.wire.Trace;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The races that a run has reported. Behind two lines of the user's, a library may race in many places, and the first can be
 * the most harmless. So each of its classes has a finding of its own, whose message lists the further fields that race.
 */
final class ReportedRaces {
    /** What tells races apart. The owner is as {@link #ownerOf} gives it. */
    record Key(int site, int otherSite, String owner) {
        // A record's own methods are linked by invokedynamic, which would slow each start of the JVM.
        @Override
        public boolean equals(Object object) {
            return object instanceof Key other && site == other.site && otherSite == other.otherSite
                    && owner.equals(other.owner);
        }

        @Override
        public int hashCode() {
            return Objects.hash(site, otherSite, owner);
        }
    }

    private record Reported(Trace.Failure failure, Set<String> fields) {}

    /** src/report/java_races.hpp looks for this clause. */
    private static final String BELONGS_TO = "; the memory belongs to ";

    /** It leaves room for one more name in a trace's text. */
    private static final int LONGEST_MESSAGE = 900;
    private static final String AND_MORE = ", ...";

    private final Run run;
    private final Map<Key, Reported> byKey = new HashMap<>();

    ReportedRaces(Run run) {
        this.run = run;
    }

    /**
     * The outermost class of a library's that declares the slot. For an array or an object of the JDK's, it is the one on
     * whose behalf the accesses were made. Empty if the memory is the user's.
     */
    String ownerOf(Effect access, JavaClass client, JavaClass otherClient) {
        Field field = fieldOf(access);
        if (field != null && !field.owner.isJdk()) {
            return nameIfOfLibrary(field.owner);
        }
        // The lesser name does not depend on which access came first.
        String name = nameIfOfLibrary(client);
        String otherName = nameIfOfLibrary(otherClient);
        return name.compareTo(otherName) < 0 ? name : otherName;
    }

    private static String nameIfOfLibrary(JavaClass type) {
        if (type == null || type.origin != JavaClass.Origin.LIBRARY) {
            return "";
        }
        int startOfSimpleName = type.name.lastIndexOf('/') + 1;
        int end = type.name.indexOf('$', startOfSimpleName + 1);
        return (end < 0 ? type.name : type.name.substring(0, end)).replace('/', '.');
    }

    boolean has(Key key) {
        return byKey.containsKey(key);
    }

    void add(Key key, Effect access, Trace.Failure failure) {
        if (!key.owner().isEmpty()) {
            failure.message += BELONGS_TO + key.owner();
        }
        byKey.put(key, new Reported(failure, new HashSet<>(Set.of(nameOf(access)))));
    }

    /** The key has been reported already. */
    void addFurther(Key key, Effect access) {
        Reported reported = byKey.get(key);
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

    /** Null for an array's element. */
    private Field fieldOf(Effect access) {
        Obj object = access.object;
        if (object.type.isArray()) {
            return null;
        }
        if (object != run.machine.stateOf(object.type).statics) {
            return object.type.fieldAt(access.slot);
        }
        return object.type.fields.stream().filter(each -> each.isStatic && each.slot == access.slot).findAny().orElse(null);
    }

    private String nameOf(Effect access) {
        JavaClass type = access.object.type;
        if (type.isArray()) {
            return type.simpleName();
        }
        Field field = fieldOf(access);
        String owner = (field == null ? type : field.owner).name;
        return owner.substring(owner.lastIndexOf('/') + 1) + (field == null ? "" : "." + field.node.name);
    }
}
