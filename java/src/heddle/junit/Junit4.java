package heddle.junit;

import heddle.program.Classes;
import heddle.program.Field;
import heddle.program.JavaClass;
import heddle.program.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AnnotationNode;

/** Finds the tests of JUnit 4 by the rules of its default runner. */
final class Junit4 implements Opcodes {
    static final String TEST = "org.junit.Test";
    private static final String IGNORE = "org.junit.Ignore";
    private static final List<String> UNSUPPORTED = List.of("org.junit.runner.RunWith", "org.junit.Rule",
            "org.junit.ClassRule");

    private final Classes classes;
    private final List<TestCase> tests;

    /** Adds what it finds to {@code tests}. */
    Junit4(Classes classes, List<TestCase> tests) {
        this.classes = classes;
        this.tests = tests;
    }

    void addTestsOf(JavaClass type) {
        if (type.is(ACC_ABSTRACT) || type.node.outerClass != null) {
            return;
        }
        for (Method method : annotated(type, TEST)) {
            tests.add(describe(type, method));
        }
    }

    /** A subclass's come first. An override hides a method only if it has the annotation too. */
    private List<Method> annotated(JavaClass type, String annotation) {
        List<Method> found = new ArrayList<>();
        Set<String> signatures = new HashSet<>();
        for (JavaClass each = type; each != null && !each.isJdk(); each = each.superclass) {
            for (Method method : Members.declaredMethods(each)) {
                if (annotationsOf(method.node.visibleAnnotations).has(annotation)
                        && signatures.add(Members.signatureOf(method))) {
                    found.add(method);
                }
            }
        }
        return found;
    }

    private List<Method> reversed(JavaClass type, String annotation) {
        List<Method> methods = annotated(type, annotation);
        Collections.reverse(methods);
        return methods;
    }

    private TestCase describe(JavaClass type, Method method) {
        TestCase test = new TestCase(type + "." + method.name, method);
        TestCase.Fixture fixture = new TestCase.Fixture(type, Members.onlyConstructor(type),
                reversed(type, "org.junit.BeforeClass"), reversed(type, "org.junit.Before"),
                annotated(type, "org.junit.After"), annotated(type, "org.junit.AfterClass"));
        test.fixtures.add(fixture);
        Annotations annotations = annotationsOf(method.node.visibleAnnotations);
        test.isDisabled = annotations.has(IGNORE) || annotationsOf(type.node.visibleAnnotations).has(IGNORE);
        if (annotations.valueOf(TEST, "timeout", null) instanceof Long millis && millis > 0) {
            test.timeLimitNanos = TimeUnit.MILLISECONDS.toNanos(millis);
        }
        checkAnnotations(test, type);
        if (annotations.valueOf(TEST, "expected", null) != null) {
            test.refuse("it expects an exception in its annotation, which heddle does not support");
        }
        checkDeclarations(test, fixture);
        return test;
    }

    private void checkAnnotations(TestCase test, JavaClass type) {
        for (JavaClass each : Members.supertypes(type)) {
            checkAnnotations(test, each.node.visibleAnnotations);
            for (Field field : each.fields) {
                checkAnnotations(test, field.node.visibleAnnotations);
            }
            for (Method method : each.methods.values()) {
                checkAnnotations(test, method.node.visibleAnnotations);
            }
        }
    }

    private void checkAnnotations(TestCase test, List<AnnotationNode> declared) {
        UNSUPPORTED.stream().filter(annotationsOf(declared)::has).forEach(test::refuseAnnotation);
    }

    private static void checkDeclarations(TestCase test, TestCase.Fixture fixture) {
        Method constructor = fixture.constructor();
        if (!fixture.type().is(ACC_PUBLIC) || constructor == null || !isCallable(constructor)) {
            test.refuse("JUnit 4 needs a public class whose one constructor is public and has no parameters");
        }
        List<Method> methods = fixture.hooks();
        methods.add(test.method);
        for (Method method : methods) {
            boolean isForAll = fixture.beforeAll().contains(method) || fixture.afterAll().contains(method);
            if (!isCallable(method) || method.is(ACC_STATIC) != isForAll) {
                test.refuse("JUnit 4 refuses the declaration of " + method);
            }
        }
    }

    private static boolean isCallable(Method method) {
        return method.is(ACC_PUBLIC) && method.descriptor.equals("()V");
    }

    private Annotations annotationsOf(List<AnnotationNode> declared) {
        return new Annotations(classes, declared);
    }
}
