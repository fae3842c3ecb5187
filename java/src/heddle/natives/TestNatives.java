package heddle.natives;

import heddle.program.Method;
import heddle.vm.Call;
import heddle.vm.Exceptions;
import heddle.vm.Intrinsic;
import heddle.vm.PseudoObject;
import heddle.vm.TestLifecycle;
import heddle.wire.AssumptionKind;
import heddle.wire.Expr;
import org.objectweb.asm.Opcodes;

/** What {@code models.Vm} is told of a JUnit test's progress. */
final class TestNatives {
    private static final String LOGGER = "org/junit/platform/commons/logging/LoggerFactory$DelegatingLogger";
    private static final String INVOCATION_FILTER = "org/junit/jupiter/engine/descriptor/DynamicDescendantFilter";

    private TestNatives() {}

    static Intrinsic find(String name) {
        return switch (name) {
            case "startTest" -> call -> call.run.testLifecycle.start();
            case "noteOrderedTest" -> call -> call.run.testLifecycle.noteOrder();
            case "noteTestIsOver" -> call -> call.run.testLifecycle.noteTestIsOver();
            case "needsEarlierTests" -> call -> call.give(call.run.watches(PseudoObject.EARLIER_TESTS.address()));
            case "needsAllTests" -> call -> call.give(call.run.watches(PseudoObject.ALL_TESTS.address()));
            case "needsEarlierInvocations" ->
                call -> call.give(call.run.watches(PseudoObject.EARLIER_INVOCATIONS.address()));
            case "noteInvocationIsLeftOut" -> call -> call.run.testLifecycle.noteInvocationIsLeftOut();
            case "passTest" -> call -> call.run.testLifecycle.pass();
            case "skipTest" -> call -> call.run.testLifecycle.skip();
            case "failTest" -> call -> call.run.testLifecycle.fail(call.nullable(0), call.nullable(1));
            case "hasLineOfUser" -> call -> call.give(Exceptions.sitesOf(call.object(0)).length > 0);
            case "chooseInvocation" -> TestNatives::chooseInvocation;
            case "stateAtRest" -> call -> call.give(call.run.testLifecycle.stateAtRest());
            case "isSameState" -> call -> call.give(TestLifecycle.repeats(call.nullable(0), call.nullable(1)));
            default -> null;
        };
    }

    /** Null for all but a few methods of JUnit. A release that lacks them is only slower. */
    static Intrinsic ofLibrary(Method method) {
        // Its own logging is slow to start, and would make one repetition leave more behind than the next.
        if (method.owner.name.equals(LOGGER) && (method.name.equals("<init>") || method.name.equals("log"))) {
            return Intrinsics.NOTHING;
        }
        if (method.owner.name.equals(INVOCATION_FILTER) && method.name.equals("test") && !method.is(Opcodes.ACC_BRIDGE)) {
            return call -> call.dropArgumentsFor(call.run.machine.classes.model("TestRun", "admitsInvocation"));
        }
        return null;
    }

    /** JUnit counts them from 1 too. */
    private static void chooseInvocation(Call call) {
        Expr input = call.run.inputs.between(1, null, Integer.MAX_VALUE, null, "invocation");
        call.run.trace.addAssumption(AssumptionKind.TESTS_ARE_INDEPENDENT);
        call.give(input);
    }
}
