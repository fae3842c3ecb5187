package heddle;

import heddle.junit.TestCase;
import heddle.program.Assembler;
import heddle.program.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Writes the code that runs one test as JUnit would, and tells the machine how far the test has come. */
final class TestStart implements Opcodes {
    private static final String VM = "heddle/models/Vm";

    private final Assembler out;
    private final TestCase test;
    /** For each fixture, the local that holds its instance. */
    private final List<Integer> instances = new ArrayList<>();

    TestStart(Assembler out, TestCase test) {
        this.out = out;
        this.test = test;
    }

    /** A disabled test runs only if the user has named it. */
    void write(boolean isNamedByUser) {
        if (test.isDisabled && !isNamedByUser) {
            out.callStatic(VM, "skipTest", "()V");
            return;
        }
        if (test.whyNotRun != null) {
            out.push(test.whyNotRun);
            out.callStatic(VM, "cutAtTest", "(Ljava/lang/String;)V");
            return;
        }
        Label start = new Label();
        Label handler = new Label();
        // JUnit catches what a test throws, so no handler for uncaught exceptions can swallow it.
        out.visitTryCatchBlock(start, handler, handler, null);
        out.mark(start);
        out.callStatic(VM, "startTest", "()V");
        runWithClassHooks();
        out.callStatic(VM, "passTest", "()V");
        out.returnValue();
        out.mark(handler);
        out.callStatic(VM, "uncaught", "(Ljava/lang/Throwable;)V");
    }

    private void runWithClassHooks() {
        for (TestCase.Fixture fixture : test.fixtures) {
            fixture.beforeAll().forEach(hook -> call(hook, fixture));
        }
        if (test.repetitions == 1) {
            runOnce();
        } else {
            repeat();
        }
        for (TestCase.Fixture fixture : innermostFirst()) {
            fixture.afterAll().forEach(hook -> call(hook, fixture));
        }
    }

    private void repeat() {
        int left = out.newLocal(Type.INT_TYPE);
        out.push(test.repetitions);
        out.storeLocal(left);
        Label head = out.mark();
        Label end = new Label();
        out.callStatic(VM, "needsRepetition", "()Z");
        out.visitJumpInsn(IFEQ, end);
        runOnce();
        out.iinc(left, -1);
        out.loadLocal(left);
        out.visitJumpInsn(IFGT, head);
        out.mark(end);
    }

    private void runOnce() {
        test.fixtures.forEach(this::construct);
        for (TestCase.Fixture fixture : test.fixtures) {
            fixture.beforeEach().forEach(hook -> call(hook, fixture));
        }
        out.callStatic(VM, "startTestTimer", "()V");
        call(test.method, innermostFirst().get(0));
        out.push(test.timeLimitNanos);
        out.callStatic(VM, "checkTestTimer", "(J)V");
        for (TestCase.Fixture fixture : innermostFirst()) {
            fixture.afterEach().forEach(hook -> call(hook, fixture));
        }
    }

    private void construct(TestCase.Fixture fixture) {
        Type type = Type.getObjectType(fixture.type().name);
        out.newInstance(type);
        out.dup();
        if (!instances.isEmpty()) {
            out.loadLocal(instances.get(instances.size() - 1));
        }
        out.visitMethodInsn(INVOKESPECIAL, fixture.type().name, "<init>", fixture.constructor().descriptor, false);
        int local = out.newLocal(type);
        out.storeLocal(local);
        instances.add(local);
    }

    private void call(Method method, TestCase.Fixture fixture) {
        if (!method.is(ACC_STATIC)) {
            out.loadLocal(instances.get(test.fixtures.indexOf(fixture)));
        }
        out.call(method);
    }

    private List<TestCase.Fixture> innermostFirst() {
        List<TestCase.Fixture> fixtures = new ArrayList<>(test.fixtures);
        Collections.reverse(fixtures);
        return fixtures;
    }
}
