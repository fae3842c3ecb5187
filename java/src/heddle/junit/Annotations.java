package heddle.junit;

import heddle.program.Classes;
import heddle.program.JavaClass;
import heddle.program.NotFollowed;
import heddle.program.UserError;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;

/** The annotations of a class or a member, with those that they are composed of. Each is known by its class's name. */
final class Annotations {
    private final Classes classes;
    private final Map<String, AnnotationNode> found = new LinkedHashMap<>();
    private final Set<String> missing = new LinkedHashSet<>();

    /** ASM has null for no annotations. */
    Annotations(Classes classes, List<AnnotationNode> declared) {
        this.classes = classes;
        addAll(declared);
    }

    Set<String> names() {
        return found.keySet();
    }

    /** Those whose classes cannot be read, and which could therefore stand for anything. */
    Set<String> missing() {
        return missing;
    }

    boolean has(String name) {
        return found.containsKey(name);
    }

    /** As ASM gives it, or {@code otherwise} if there is no such annotation or it leaves the element out. */
    Object valueOf(String name, String element, Object otherwise) {
        List<Object> pairs = has(name) ? found.get(name).values : null;
        for (int i = 0; pairs != null && i < pairs.size(); i += 2) {
            if (pairs.get(i).equals(element)) {
                return pairs.get(i + 1);
            }
        }
        return otherwise;
    }

    static boolean isJunits(String name) {
        return name.startsWith("org.junit.");
    }

    /** As in JUnit, an annotation that is present itself goes before one that another is composed of. */
    private void addAll(List<AnnotationNode> nodes) {
        if (nodes == null) {
            return;
        }
        Map<String, AnnotationNode> added = new LinkedHashMap<>();
        for (AnnotationNode node : nodes) {
            String name = Type.getType(node.desc).getClassName();
            if (!name.startsWith("java.") && found.putIfAbsent(name, node) == null && !isJunits(name)) {
                added.put(name, node);
            }
        }
        for (Map.Entry<String, AnnotationNode> each : added.entrySet()) {
            addParts(each.getKey());
            addRepeated(each.getValue().values);
        }
    }

    private void addParts(String name) {
        try {
            JavaClass type = classes.named(name.replace('.', '/'));
            addAll(type.node.visibleAnnotations);
        } catch (NotFollowed | UserError e) {
            missing.add(name);
        }
    }

    /** The compiler puts an annotation that is repeated into a list inside another. */
    private void addRepeated(List<?> values) {
        for (Object value : values == null ? List.of() : values) {
            if (value instanceof List<?> list) {
                addRepeated(list);
            } else if (value instanceof AnnotationNode node) {
                addAll(List.of(node));
            }
        }
    }
}
