package heddle.natives;

import heddle.program.Method;
import heddle.vm.Call;
import heddle.vm.Deferred;
import heddle.vm.Frame;
import heddle.vm.Intrinsic;
import heddle.vm.Obj;
import heddle.vm.TestScript;
import heddle.wire.Expr;
import java.util.function.Consumer;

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
            case "input" -> call -> {
                Expr input = call.run.inputs.primitive((char) call.raw(0), call.text(1));
                note(call, script -> script.assign(TestScript.ARGUMENT, (char) call.raw(0), input.value));
                call.give(input);
            };
            case "inputArray" -> call -> {
                Obj array = call.run.inputs.array(call.type(0), (int) call.raw(1), call.text(2));
                String place = call.raw(3) == 0 ? TestScript.ARGUMENT : "arguments.add(new String((char[]) %s));";
                note(call, script -> script.assign(place, array));
                call.give(array);
            };
            case "result" -> call -> note(call, script -> script.setResult((char) call.raw(2), call.raw(0)));
            case "defer" -> call -> {
                String given = call.nullable(1) != null ? call.text(1) : nameOf(call);
                call.give(0, new Deferred.Input(call.type(0), given.isEmpty() ? "input" : given, TestScript.ARGUMENT));
            };
            case "resolve" -> call -> call.give(call.run.inputs.resolve((Deferred) call.ref(0)));
            case "noteRandom" -> call -> call.run.addReason(RANDOM);
            case "freshNumber" -> call -> call.give(call.run.freshNumber());
            default -> null;
        };
    }

    private static void note(Call call, Consumer<TestScript> change) {
        if (call.run.inputs.script != null) {
            change.accept(call.run.inputs.script);
        }
    }

    /** For an input that the program itself asks for: that of the variable which receives it. */
    private static String nameOf(Call call) {
        note(call, TestScript::giveUp);
        Frame frame = call.run.current.frame;
        while (frame.method.isModel) {
            frame = frame.caller;
        }
        return frame.instruction().resultName;
    }
}
