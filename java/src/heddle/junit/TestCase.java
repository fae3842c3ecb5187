package heddle.junit;

import heddle.program.JavaClass;
import heddle.program.Method;
import java.util.ArrayList;
import java.util.List;

/** One test of the program's, and how to run it. */
public final class TestCase {
    public static final long NO_TIME_LIMIT = Long.MAX_VALUE;

    /** A class of which the test needs an instance, with its hooks in the order in which they are called. */
    public record Fixture(JavaClass type, Method constructor, List<Method> beforeAll, List<Method> beforeEach,
            List<Method> afterEach, List<Method> afterAll) {
        List<Method> hooks() {
            List<Method> all = new ArrayList<>(beforeAll);
            all.addAll(beforeEach);
            all.addAll(afterEach);
            all.addAll(afterAll);
            return all;
        }
    }

    /** {@code Class.method}, with the class's binary name. */
    public String name;
    /** Null if the class cannot be loaded. */
    public final Method method;
    /** From the outermost class to the test's own, which differ for a nested test. */
    public final List<Fixture> fixtures = new ArrayList<>();
    public int repetitions = 1;
    public long timeLimitNanos = NO_TIME_LIMIT;
    public boolean isDisabled;
    /** A clause. Null if heddle can run the test as JUnit would. */
    public String whyNotRun;

    TestCase(String name, Method method) {
        this.name = name;
        this.method = method;
    }

    /** The first reason stands. */
    void refuse(String why) {
        if (whyNotRun == null) {
            whyNotRun = why;
        }
    }

    void refuseAnnotation(String annotation) {
        refuse("it needs @" + annotation.substring(annotation.lastIndexOf('.') + 1) + ", which heddle does not support");
    }

    @Override
    public String toString() {
        return name;
    }
}
