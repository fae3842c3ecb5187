package heddle;

import heddle.program.Classes;
import heddle.program.JavaClass;
import heddle.program.Method;
import heddle.program.UserError;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.LocalVariableNode;

/** Finds where a program starts: a {@code main}, a method that the user named, or its JUnit 5 tests. */
final class Entries implements Opcodes {
    /** A method, and the class on which it is called. */
    record Entry(JavaClass type, Method method) {
        /** With a dot before the name of a nested class. */
        String sourceName() {
            return toString().replace('$', '.');
        }

        @Override
        public String toString() {
            return type + "." + method.name;
        }
    }

    private static final String JUPITER = "org.junit.jupiter.api.";
    private static final Set<String> TESTS = Set.of(JUPITER + "Test", JUPITER + "RepeatedTest", JUPITER + "TestFactory",
            JUPITER + "TestTemplate", "org.junit.jupiter.params.ParameterizedTest");
    /** Annotations of JUnit's that change nothing in how one test runs. */
    private static final Set<String> HARMLESS = Set.of("Test", "RepeatedTest", "DisplayName", "Tag", "Tags", "Timeout",
            "Order", "TestMethodOrder", "DisplayNameGeneration", "BeforeAll", "BeforeEach", "AfterEach", "AfterAll",
            "Disabled");

    private final List<Entry> all = new ArrayList<>();

    Entries(Classes classes) {
        for (JavaClass type : classes.userClasses()) {
            for (Method method : methodsOf(type)) {
                if (!method.is(ACC_SYNTHETIC | ACC_ABSTRACT) && !method.name.startsWith("<")
                        && (method.owner == type || isTest(method))) {
                    all.add(new Entry(type, method));
                }
            }
        }
    }

    /** A class's methods, after those that it inherits from the program's classes. */
    private static List<Method> methodsOf(JavaClass type) {
        List<Method> methods = new ArrayList<>();
        for (JavaClass each = type; each != null && !each.isJdk(); each = each.superclass) {
            methods.addAll(0, each.methods.values().stream().filter(own -> type.findMethod(own.key) == own).toList());
        }
        return methods;
    }

    static boolean isMain(Method method) {
        return method.is(ACC_STATIC) && method.key.equals("main([Ljava/lang/String;)V");
    }

    static boolean isTest(Method method) {
        return !Collections.disjoint(method.annotations(), TESTS);
    }

    List<Entry> mains() {
        return all.stream().filter(entry -> isMain(entry.method())).toList();
    }

    List<Entry> tests() {
        return all.stream().filter(entry -> isTest(entry.method()) && !entry.type().is(ACC_ABSTRACT)
                && !entry.method().annotations().contains(JUPITER + "Disabled")
                && !entry.type().annotations().contains(JUPITER + "Disabled")).toList();
    }

    /** By {@code method} or {@code Class.method}, with or without the package. An empty name is the first test. */
    Entry find(String name) {
        if (name.isEmpty()) {
            return tests().get(0);
        }
        String wanted = name.replace('$', '.');
        List<Entry> found = all.stream().filter(entry -> entry.sourceName().equals(wanted)).toList();
        if (found.isEmpty()) {
            found = all.stream().filter(entry -> entry.sourceName().endsWith("." + wanted)).toList();
        }
        if (found.isEmpty()) {
            throw new UserError("--entry " + name + ": the program has no such method");
        }
        if (found.size() > 1) {
            throw new UserError("--entry " + name + " could be any of " + found.stream()
                    .map(entry -> entry + entry.method().descriptor).collect(Collectors.joining(", ")));
        }
        return found.get(0);
    }

    /** The methods with one of JUnit's life-cycle annotations, in the order in which it calls them. */
    static List<Method> hooks(JavaClass type, String annotation) {
        List<Method> hooks = new ArrayList<>(methodsOf(type));
        hooks.removeIf(method -> !method.annotations().contains(JUPITER + annotation));
        if (annotation.startsWith("After")) {
            Collections.reverse(hooks);
        }
        return hooks;
    }

    /** An annotation that needs a part of JUnit's engine which heddle lacks, or null. */
    static String unsupportedAnnotation(Entry test) {
        List<String> annotations = new ArrayList<>(test.method().annotations());
        for (JavaClass each = test.type(); each != null; each = each.superclass) {
            annotations.addAll(each.annotations());
            each.fields.forEach(field -> annotations.addAll(Method.namesOf(field.node.visibleAnnotations)));
        }
        for (String annotation : annotations) {
            if (!annotation.startsWith("java.") && !HARMLESS.contains(annotation.replace(JUPITER, ""))) {
                return annotation;
            }
        }
        return null;
    }

    /** Whether JUnit would pass arguments to the test, its hooks or its class's constructor. */
    static boolean takesParameters(Entry test) {
        List<Method> called = new ArrayList<>(List.of(test.method()));
        List.of("BeforeAll", "BeforeEach", "AfterEach", "AfterAll").forEach(hook -> called.addAll(hooks(test.type(), hook)));
        return !test.type().methods.containsKey("<init>()V")
                || called.stream().anyMatch(method -> !method.descriptor.startsWith("()"));
    }

    /** As in the source if the class was compiled with {@code -g}, and else arg0, arg1 and so on. */
    static List<String> parameterNames(Method method) {
        List<String> names = new ArrayList<>();
        int slot = method.is(ACC_STATIC) ? 0 : 1;
        for (Type type : Type.getArgumentTypes(method.descriptor)) {
            String name = "arg" + names.size();
            for (LocalVariableNode local : Objects.requireNonNullElse(method.node.localVariables,
                    List.<LocalVariableNode>of())) {
                if (local.index == slot) {
                    name = local.name;
                }
            }
            names.add(name);
            slot += type.getSize();
        }
        return names;
    }
}
