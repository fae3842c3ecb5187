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
import org.objectweb.asm.Type;

/** {@code heddle.Heddle}, and the inputs of an entry method. */
final class InputNatives {
    private InputNatives() {}

    static Intrinsic ofApi(Method method) {
        return switch (method.name) {
            case "assume" -> call -> call.run.symbols.assumeForProgram(call.raw(0), call.expr(0));
            case "range" -> InputNatives::range;
            default -> {
                char type = Type.getReturnType(method.descriptor).getDescriptor().charAt(0);
                yield call -> call.give(call.run.inputs.primitive(type, nameOf(call)));
            }
        };
    }

    static Intrinsic ofVm(String name) {
        return switch (name) {
            case "input" -> InputNatives::primitiveParameter;
            case "inputArray" -> InputNatives::arrayParameter;
            case "result" -> call -> editScript(call, script -> script.setResult((char) call.raw(2), call.raw(0)));
            case "defer" -> InputNatives::defer;
            case "resolve" -> call -> call.give(call.run.inputs.resolve((Deferred) call.ref(0)));
            case "freshNumber" -> call -> call.give(call.run.freshNumber());
            default -> null;
        };
    }

    private static void range(Call call) {
        Expr input = call.run.inputs.between(call.raw(0), call.expr(0), call.raw(1), call.expr(1), nameOf(call));
        if (input != null) {
            call.give(input);
        }
    }

    private static void primitiveParameter(Call call) {
        char type = (char) call.raw(0);
        Expr input = call.run.inputs.primitive(type, call.text(1));
        editScript(call, script -> script.assign(TestScript.ARGUMENT, type, input.value));
        call.give(input);
    }

    private static void arrayParameter(Call call) {
        Obj array = call.run.inputs.array(call.type(0), call.rawInt(1), call.text(2));
        boolean isForString = call.rawBoolean(3);
        editScript(call, script -> script.assign(isForString ? TestScript.STRING_ARGUMENT : TestScript.ARGUMENT, array));
        call.give(array);
    }

    private static void defer(Call call) {
        String name = call.nullable(1) != null ? call.text(1) : nameOf(call);
        call.give(0, new Deferred.Input(call.type(0), name.isEmpty() ? "input" : name, TestScript.ARGUMENT));
    }

    private static void editScript(Call call, Consumer<TestScript> change) {
        if (call.run.inputs.script != null) {
            change.accept(call.run.inputs.script);
        }
    }

    /** Names an input that the program itself asks for after the variable which receives it. */
    private static String nameOf(Call call) {
        editScript(call, TestScript::giveUp);
        Frame frame = call.run.current.frame;
        while (frame.method.isModel) {
            frame = frame.caller;
        }
        return frame.instruction().resultName;
    }
}
