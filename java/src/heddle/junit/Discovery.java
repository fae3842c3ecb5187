package heddle.junit;

import heddle.program.Classes;
import heddle.program.JavaClass;
import heddle.program.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Lists every test of the program, also those that heddle cannot run: a test that was left out would count as passed. */
public final class Discovery implements Opcodes {
    /** Annotations that make a test for an engine or a runner that heddle lacks. */
    private static final Set<String> OTHER_TESTS = Set.of("org.junit.platform.commons.annotation.Testable",
            "org.junit.experimental.theories.Theory", "org.testng.annotations.Test");
    private static final String JUNIT_3 = "junit/framework/TestCase";

    private final Classes classes;
    private final List<TestCase> tests = new ArrayList<>();

    private Discovery(Classes classes) {
        this.classes = classes;
    }

    public static List<TestCase> testsOf(Classes classes) {
        return new Discovery(classes).findAll();
    }

    private List<TestCase> findAll() {
        for (JavaClass type : classes.userClasses()) {
            new Jupiter(classes, tests).addTestsOf(type);
            new Junit4(classes, tests).addTestsOf(type);
            addOtherTests(type);
        }
        addOverlookedTests();
        classes.unloadableClasses().forEach(this::addUnloadableTests);
        tellNamesApart();
        return tests;
    }

    private void addOtherTests(JavaClass type) {
        if (type.is(ACC_ABSTRACT)) {
            return;
        }
        Set<String> signatures = new HashSet<>();
        for (JavaClass owner : Members.supertypes(type)) {
            boolean isAllTests = !Collections.disjoint(annotationsOf(owner.node.visibleAnnotations).names(), OTHER_TESTS);
            for (Method method : Members.declaredMethods(owner)) {
                boolean isOfJunit3 = type.extendsClass(JUNIT_3) && method.name.startsWith("test");
                Annotations annotations = annotationsOf(method.node.visibleAnnotations);
                boolean isTest = isOtherTest(annotations) || method.is(ACC_PUBLIC) && (isAllTests || isOfJunit3);
                if (isTest && !isJunitTest(annotations) && signatures.add(Members.signatureOf(method))) {
                    addNotRun(type + "." + method.name, method, "it is no test of JUnit 4 or 5 that heddle knows");
                }
            }
        }
    }

    /** An annotation that cannot be read is judged by its name. */
    private static boolean isOtherTest(Annotations annotations) {
        return !Collections.disjoint(annotations.names(), OTHER_TESTS)
                || annotations.missing().stream().anyMatch(name -> name.endsWith("Test"));
    }

    private static boolean isJunitTest(Annotations annotations) {
        return annotations.has(Junit4.TEST) || !Collections.disjoint(annotations.names(), Jupiter.TESTS);
    }

    /** Such as those of an inner class that lacks {@code @Nested}. */
    private void addOverlookedTests() {
        Set<Method> listed = new HashSet<>();
        for (TestCase test : tests) {
            listed.add(test.method);
        }
        for (JavaClass type : classes.userClasses()) {
            for (Method method : type.methods.values()) {
                boolean isCandidate = method.node.visibleAnnotations != null && !method.is(ACC_SYNTHETIC)
                        && !type.is(ACC_ABSTRACT) && !listed.contains(method);
                if (isCandidate && isJunitTest(annotationsOf(method.node.visibleAnnotations))) {
                    addNotRun(type + "." + method.name, method,
                            "JUnit does not look into its class, which is private, local, or inner and not @Nested");
                }
            }
        }
    }

    /** The class could also inherit tests from what is missing. Its name is then the only sign. */
    private void addUnloadableTests(ClassNode node, String missing) {
        String className = node.name.replace('/', '.');
        String why = "the class path lacks " + missing;
        int count = tests.size();
        for (MethodNode method : node.methods) {
            Annotations annotations = annotationsOf(method.visibleAnnotations);
            if (isJunitTest(annotations) || isOtherTest(annotations)) {
                addNotRun(className + "." + method.name, null, why);
            }
        }
        boolean isNamedLikeTests = className.endsWith("Test") || className.endsWith("Tests");
        if (tests.size() == count && isNamedLikeTests && (node.access & ACC_ABSTRACT) == 0) {
            addNotRun(className, null, why);
        }
    }

    private void addNotRun(String name, Method method, String why) {
        TestCase test = new TestCase(name, method);
        test.refuse(why);
        tests.add(test);
    }

    /** Of the tests that share a name, one without parameters keeps it, and the others are numbered. */
    private void tellNamesApart() {
        List<TestCase> plainFirst = new ArrayList<>();
        for (TestCase test : tests) {
            boolean isPlain = test.method != null && test.method.descriptor.startsWith("()");
            plainFirst.add(isPlain ? 0 : plainFirst.size(), test);
        }
        Map<String, Integer> counts = new HashMap<>();
        for (TestCase test : plainFirst) {
            int count = counts.getOrDefault(test.name, 0) + 1;
            counts.put(test.name, count);
            if (count > 1) {
                test.name += "#" + count;
            }
        }
    }

    private Annotations annotationsOf(List<AnnotationNode> declared) {
        return new Annotations(classes, declared);
    }
}
