package heddle.natives;

import heddle.vm.Intrinsic;

/** What {@code models.Vm} is told of a JUnit test's progress. */
final class TestNatives {
    private TestNatives() {}

    static Intrinsic find(String name) {
        return switch (name) {
            case "startTest" -> call -> call.run.testLifecycle.start();
            case "passTest" -> call -> call.run.testLifecycle.pass();
            case "skipTest" -> call -> call.run.testLifecycle.skip();
            case "startTestTimer" -> call -> call.run.testLifecycle.startTimer();
            case "checkTestTimer" -> call -> call.run.testLifecycle.checkTimer(call.raw(0));
            case "needsRepetition" -> call -> call.give(call.run.testLifecycle.needsRepetition());
            default -> null;
        };
    }
}
