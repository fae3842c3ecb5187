package heddle.junit;

import heddle.program.Classes;
import heddle.program.Field;
import heddle.program.JavaClass;
import heddle.program.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.InnerClassNode;

/** Finds the tests of JUnit 5 by the rules of its engine, Jupiter. */
final class Jupiter implements Opcodes {
    private static final String API = "org.junit.jupiter.api.";
    private static final String REPEATED = API + "RepeatedTest";
    private static final String DISABLED = API + "Disabled";
    private static final String TIMEOUT = API + "Timeout";
    static final Set<String> TESTS = Set.of(API + "Test", REPEATED, API + "TestFactory", API + "TestTemplate",
            "org.junit.jupiter.params.ParameterizedTest");
    /** The annotations that heddle follows, and those that change nothing in how one test runs. */
    private static final Set<String> SUPPORTED = Set.of("Test", "RepeatedTest", "Nested", "Disabled", "Timeout",
            "BeforeAll", "BeforeEach", "AfterEach", "AfterAll", "DisplayName", "DisplayNameGeneration",
            "IndicativeSentencesGeneration", "Tag", "Tags", "Order", "TestMethodOrder", "TestClassOrder");

    private final Classes classes;
    private final List<TestCase> tests;

    /** Adds what it finds to {@code tests}. */
    Jupiter(Classes classes, List<TestCase> tests) {
        this.classes = classes;
        this.tests = tests;
    }

    void addTestsOf(JavaClass type) {
        InnerClassNode nesting = Members.nestingOf(type);
        boolean standsAlone = nesting == null || nesting.outerName != null && (nesting.access & ACC_STATIC) != 0;
        if (standsAlone && !type.is(ACC_ABSTRACT) && !isPrivate(nesting)) {
            addTests(type.toString(), List.of(type));
        }
    }

    private static boolean isPrivate(InnerClassNode nesting) {
        return nesting != null && (nesting.access & ACC_PRIVATE) != 0;
    }

    /** The path leads from a class that stands alone, through classes that are {@code @Nested}. */
    private void addTests(String className, List<JavaClass> path) {
        JavaClass type = path.get(path.size() - 1);
        for (Method method : Members.inheritedMethods(type, Members.Order.TOP_DOWN)) {
            if (!Collections.disjoint(annotationsOf(method).names(), TESTS)) {
                tests.add(describe(className + "." + method.name, method, path));
            }
        }
        for (JavaClass inner : nestedClassesOf(type)) {
            if (!path.contains(inner)) {
                List<JavaClass> longer = new ArrayList<>(path);
                longer.add(inner);
                addTests(className + "$" + inner.simpleName(), longer);
            }
        }
    }

    private List<JavaClass> nestedClassesOf(JavaClass type) {
        List<JavaClass> found = new ArrayList<>();
        for (JavaClass outer : Members.supertypes(type)) {
            for (InnerClassNode nesting : outer.node.innerClasses) {
                boolean isInner = outer.name.equals(nesting.outerName)
                        && (nesting.access & (ACC_STATIC | ACC_PRIVATE | ACC_ABSTRACT)) == 0;
                JavaClass inner = isInner ? classes.findIfLoadable(nesting.name) : null;
                if (inner != null && annotationsOf(inner.node.visibleAnnotations).has(API + "Nested")) {
                    found.add(inner);
                }
            }
        }
        return found;
    }

    private TestCase describe(String name, Method method, List<JavaClass> path) {
        TestCase test = new TestCase(name, method);
        for (JavaClass type : path) {
            test.fixtures.add(new TestCase.Fixture(type, Members.onlyConstructor(type),
                    hooks(type, "BeforeAll", Members.Order.TOP_DOWN), hooks(type, "BeforeEach", Members.Order.TOP_DOWN),
                    hooks(type, "AfterEach", Members.Order.BOTTOM_UP), hooks(type, "AfterAll", Members.Order.BOTTOM_UP)));
            test.isDisabled |= isDisabled(type);
            List<JavaClass> supertypes = Members.supertypes(type);
            Collections.reverse(supertypes);
            supertypes.forEach(each -> readTimeLimit(test, annotationsOf(each.node.visibleAnnotations)));
        }
        Annotations annotations = annotationsOf(method);
        test.isDisabled |= annotations.has(DISABLED);
        readTimeLimit(test, annotations);
        if (annotations.valueOf(REPEATED, "value", 1) instanceof Integer count) {
            test.repetitions = count;
        }
        checkMethod(test, annotations);
        for (int depth = 0; depth < path.size(); depth++) {
            checkFixture(test, test.fixtures.get(depth), depth > 0);
        }
        return test;
    }

    /** JUnit looks for the annotation on a class's interfaces, but not on its superclass. */
    private boolean isDisabled(JavaClass type) {
        return annotationsOf(type.node.visibleAnnotations).has(DISABLED)
                || type.interfaces.stream().anyMatch(this::isDisabled);
    }

    private List<Method> hooks(JavaClass type, String annotation, Members.Order order) {
        List<Method> hooks = Members.inheritedMethods(type, order);
        hooks.removeIf(method -> !annotationsOf(method).has(API + annotation));
        return hooks;
    }

    private static void readTimeLimit(TestCase test, Annotations annotations) {
        if (annotations.valueOf(TIMEOUT, "value", null) instanceof Long limit) {
            // ASM gives an enum constant as its type and its name.
            TimeUnit unit = annotations.valueOf(TIMEOUT, "unit", null) instanceof String[] constant
                    ? TimeUnit.valueOf(constant[1]) : TimeUnit.SECONDS;
            test.timeLimitNanos = unit.toNanos(limit);
        }
    }

    private static void checkMethod(TestCase test, Annotations annotations) {
        checkAnnotations(test, annotations);
        if (test.method.is(ACC_STATIC | ACC_PRIVATE) || !test.method.descriptor.endsWith(")V")) {
            test.refuse("JUnit ignores a test method that is private or static, or returns a value");
        } else if (!test.method.descriptor.startsWith("()")) {
            test.refuse("it has parameters");
        } else if (test.repetitions < 1) {
            test.refuse("JUnit refuses a count of repetitions that is not positive");
        } else if (annotations.has(REPEATED) && annotations.has(API + "Test")) {
            // JUnit runs it once as each.
            test.repetitions = Math.max(test.repetitions, test.repetitions + 1);
        }
    }

    private void checkFixture(TestCase test, TestCase.Fixture fixture, boolean isNested) {
        for (JavaClass type : Members.supertypes(fixture.type())) {
            checkAnnotations(test, annotationsOf(type.node.visibleAnnotations));
            for (Field field : type.fields) {
                checkAnnotations(test, annotationsOf(field.node.visibleAnnotations));
            }
        }
        for (Method hook : fixture.hooks()) {
            checkAnnotations(test, annotationsOf(hook));
            boolean isForAll = fixture.beforeAll().contains(hook) || fixture.afterAll().contains(hook);
            boolean isForEach = fixture.beforeEach().contains(hook) || fixture.afterEach().contains(hook);
            if (!hook.descriptor.startsWith("()")) {
                test.refuse(hook + " has parameters");
            } else if (!hook.descriptor.endsWith(")V") || (hook.is(ACC_STATIC) ? isForEach : isForAll)) {
                test.refuse("JUnit refuses the declaration of " + hook);
            }
        }
        Method constructor = fixture.constructor();
        // The receiver takes one slot, and so does the enclosing instance.
        if (constructor == null) {
            test.refuse("JUnit refuses a class with several constructors");
        } else if (constructor.argumentSlots != (isNested ? 2 : 1)) {
            test.refuse("the constructor of " + fixture.type() + " has parameters");
        }
    }

    /** Another framework's annotation has no effect of its own, unless it is composed of one of JUnit's. */
    private static void checkAnnotations(TestCase test, Annotations annotations) {
        for (String name : annotations.names()) {
            if (name.startsWith("org.junit.jupiter.") && !SUPPORTED.contains(name.replace(API, ""))) {
                test.refuseAnnotation(name);
            }
        }
        for (String name : annotations.missing()) {
            test.refuse("the class path lacks its annotation " + name);
        }
    }

    private Annotations annotationsOf(Method method) {
        return annotationsOf(method.node.visibleAnnotations);
    }

    private Annotations annotationsOf(List<AnnotationNode> declared) {
        return new Annotations(classes, declared);
    }
}
