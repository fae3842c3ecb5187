package heddle.junit;

import heddle.program.Assembler;
import heddle.program.Bundle;
import heddle.program.Classes;
import heddle.program.JavaClass;
import heddle.program.Method;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.tree.AnnotationNode;

/** Writes the call that has JUnit run one test. */
public final class TestStart {
    private static final String API = "org.junit.jupiter.api.";

    private static final List<String> ORDERS = List.of(API + "TestMethodOrder", API + "Order", "org.junit.FixMethodOrder",
            "org.junit.runner.OrderWith");
    // How the invocations of a template are run, as models.TestRun has it.
    private static final int IN_TURN = 0;
    private static final int UNTIL_ALIKE = 1;
    private static final int EACH_ALONE = 2;

    private TestStart() {}

    /** A disabled test of JUnit 5 runs only if the user has named it. */
    public static void write(Assembler out, TestCase test, Classes classes, Bundle bundle) {
        if (test.engine() == TestCase.Engine.NONE) {
            out.push(test.selector());
            out.callStatic("heddle/models/Vm", "cutAtTest", "(Ljava/lang/String;)V");
            return;
        }
        if (isOrdered(test, classes)) {
            out.callStatic("heddle/models/Vm", "noteOrderedTest", "()V");
        }
        out.push(test.className());
        out.push(test.selector());
        if (test.engine() == TestCase.Engine.JUNIT_4) {
            out.callStatic(modelOf(test.engine()), "run", "(Ljava/lang/String;Ljava/lang/String;)V");
            return;
        }
        out.push(invocationsOf(test, classes));
        out.push(!bundle.entry.isEmpty());
        out.callStatic(modelOf(test.engine()), "run", "(Ljava/lang/String;Ljava/lang/String;IZ)V");
    }

    static String modelOf(TestCase.Engine engine) {
        return engine == TestCase.Engine.PLATFORM ? "heddle/models/PlatformTests" : "heddle/models/Junit4Tests";
    }

    private static boolean isOrdered(TestCase test, Classes classes) {
        return classesAround(test, classes).flatMap(TestStart::annotationsIn).map(each -> new Annotations(classes, each))
                .anyMatch(annotations -> ORDERS.stream().anyMatch(annotations::has));
    }

    /** The test's class, those that it is nested in, and their supertypes. */
    private static Stream<JavaClass> classesAround(TestCase test, Classes classes) {
        return test.classesOnPath().stream().map(name -> classes.findIfLoadable(name.replace('.', '/')))
                .flatMap(type -> Candidates.supertypes(type).stream());
    }

    private static int invocationsOf(TestCase test, Classes classes) {
        Method method = test.methodIn(classes);
        // A class that is a template is in the id before its methods.
        if (method == null || test.selector().contains("class-template:") || !test.selector().contains("[test-template:")) {
            return IN_TURN;
        }
        Annotations annotations = new Annotations(classes, method.node.visibleAnnotations);
        if (annotations.has(API + "RepeatedTest")) {
            return canTellRepetitionsApart(test, classes) ? IN_TURN : UNTIL_ALIKE;
        }
        return annotations.has("org.junit.jupiter.params.ParameterizedTest") ? EACH_ALONE : IN_TURN;
    }

    /** An extension or a parameter can, in the test's class or in one that it is nested in. */
    private static boolean canTellRepetitionsApart(TestCase test, Classes classes) {
        return classesAround(test, classes)
                .anyMatch(type -> hasInformedMethod(type) || annotationsIn(type).anyMatch(each -> extend(each, classes)));
    }

    private static boolean hasInformedMethod(JavaClass type) {
        return type.methods.values().stream().anyMatch(method -> method.descriptor.contains("Lorg/junit/jupiter/api/"));
    }

    private static Stream<List<AnnotationNode>> annotationsIn(JavaClass type) {
        return Stream.of(Stream.ofNullable(type.node.visibleAnnotations),
                type.node.fields.stream().map(field -> field.visibleAnnotations),
                type.node.methods.stream().map(method -> method.visibleAnnotations)).flatMap(each -> each);
    }

    private static boolean extend(List<AnnotationNode> declared, Classes classes) {
        Annotations annotations = new Annotations(classes, declared);
        // Such a test's own extension is not around the other tests of its class.
        return !annotations.has("org.junit.jupiter.params.ParameterizedTest") && Stream.of("ExtendWith", "Extensions",
                "RegisterExtension").anyMatch(name -> annotations.has(API + "extension." + name));
    }
}
