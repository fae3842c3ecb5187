package heddle.junit;

import heddle.program.JavaClass;
import heddle.program.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.InnerClassNode;

/** The members of a class, as JUnit's reflection lists them. The JDK's classes have none that matter. */
final class Members implements Opcodes {
    /** Whether the methods of supertypes come first or last. */
    enum Order { TOP_DOWN, BOTTOM_UP }

    private Members() {}

    /** The class itself comes first. */
    static List<JavaClass> supertypes(JavaClass type) {
        Set<JavaClass> found = new LinkedHashSet<>();
        addSupertypes(type, found);
        return new ArrayList<>(found);
    }

    private static void addSupertypes(JavaClass type, Set<JavaClass> found) {
        if (type == null || type.isJdk() || !found.add(type)) {
            return;
        }
        for (JavaClass each : type.interfaces) {
            addSupertypes(each, found);
        }
        addSupertypes(type.superclass, found);
    }

    /** Both JUnit 4 and 5 sort them by the hash codes of their names. */
    static List<Method> declaredMethods(JavaClass type) {
        List<Method> methods = new ArrayList<>(type.methods.values());
        methods.removeIf(method -> method.is(ACC_SYNTHETIC) || method.name.startsWith("<"));
        methods.sort(Comparator.<Method>comparingInt(method -> method.name.hashCode()).thenComparing(method -> method.key));
        return methods;
    }

    /** Those that have a body, and that no method of a subtype hides, whatever that one's annotations are. */
    static List<Method> inheritedMethods(JavaClass type, Order order) {
        Set<Method> all = new LinkedHashSet<>();
        addMethods(type, order, all);
        List<Method> methods = new ArrayList<>(all);
        methods.removeIf(method -> method.node.visibleAnnotations == null || method.is(ACC_ABSTRACT)
                || all.stream().anyMatch(other -> hides(other, method)));
        return methods;
    }

    private static void addMethods(JavaClass type, Order order, Set<Method> found) {
        if (type == null || type.isJdk()) {
            return;
        }
        if (order == Order.TOP_DOWN) {
            addMethods(type.superclass, order, found);
        } else {
            found.addAll(declaredMethods(type));
        }
        for (JavaClass each : type.interfaces) {
            addMethods(each, order, found);
        }
        if (order == Order.TOP_DOWN) {
            found.addAll(declaredMethods(type));
        } else {
            addMethods(type.superclass, order, found);
        }
    }

    private static boolean hides(Method method, Method other) {
        if (method.owner == other.owner || !signatureOf(method).equals(signatureOf(other))) {
            return false;
        }
        boolean winsOverDefault = !method.owner.is(ACC_INTERFACE) && other.owner.is(ACC_INTERFACE);
        return winsOverDefault || method.owner.isSubtypeOf(other.owner);
    }

    /** The name and the parameters. */
    static String signatureOf(Method method) {
        return method.key.substring(0, method.key.indexOf(')') + 1);
    }

    /** Null if there are several. */
    static Method onlyConstructor(JavaClass type) {
        List<Method> constructors = type.methods.values().stream()
                .filter(method -> method.name.equals("<init>") && !method.is(ACC_SYNTHETIC)).toList();
        return constructors.size() == 1 ? constructors.get(0) : null;
    }

    /** Null for a top-level class. */
    static InnerClassNode nestingOf(JavaClass type) {
        for (InnerClassNode nesting : type.node.innerClasses) {
            if (nesting.name.equals(type.name)) {
                return nesting;
            }
        }
        return null;
    }
}
