package heddle.natives;

import heddle.program.Method;
import heddle.vm.Call;
import heddle.vm.Deferred;
import heddle.vm.Frame;
import heddle.vm.Intrinsic;
import heddle.wire.Expr;

/** {@code heddle.Heddle}, and the inputs of an entry method. */
final class InputNatives {
    static final String RANDOM = "the program draws random numbers with no seed, and heddle tried one sequence; "
            + "seed them, or make them inputs";

    private InputNatives() {}

    static Intrinsic ofApi(Method method) {
        return switch (method.name) {
            case "assume" -> call -> call.run.symbols.assume(call.raw(0), call.expr(0));
            case "range" -> call -> {
                Expr input = call.run.inputs.between(call.raw(0), call.expr(0), call.raw(1), call.expr(1), nameOf(call));
                if (input != null) {
                    call.give(input);
                }
            };
            default -> call -> call.give(call.run.inputs.primitive(method.descriptor.charAt(2), nameOf(call)));
        };
    }

    static Intrinsic ofVm(String name) {
        return switch (name) {
            case "input" -> call -> call.give(call.run.inputs.primitive((char) call.raw(0), call.text(1)));
            case "inputArray" ->
                    call -> call.give(call.run.inputs.array(call.type(0), (int) call.raw(1), call.text(2)));
            case "defer" -> call -> {
                String given = call.nullable(1) != null ? call.text(1) : nameOf(call);
                call.give(0, new Deferred.Input(call.type(0), given.isEmpty() ? "input" : given));
            };
            case "resolve" -> call -> call.give(call.run.inputs.resolve((Deferred) call.ref(0)));
            case "noteRandom" -> call -> call.run.addReason(RANDOM);
            case "freshNumber" -> call -> call.give(call.run.freshNumber());
            default -> null;
        };
    }

    /** That of the variable which receives it. */
    private static String nameOf(Call call) {
        Frame frame = call.run.current.frame;
        while (frame.method.isModel) {
            frame = frame.caller;
        }
        return frame.instruction().resultName;
    }
}
