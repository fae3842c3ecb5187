package heddle.natives;

import heddle.program.NotFollowed;
import heddle.vm.Call;
import heddle.vm.Intrinsic;
import heddle.vm.Obj;
import heddle.vm.Strings;
import heddle.wire.AssumptionKind;
import heddle.wire.FindingKind;
import heddle.wire.Gap;
import heddle.wire.GapKind;
import heddle.wire.ScenarioCall;
import heddle.wire.Trace;
import java.util.function.BiConsumer;

/** {@code heddle.linearizable.Hooks}, as src/runtime/entry/scenarios.cpp has them for C++. */
final class ScenarioNatives {
    private ScenarioNatives() {}

    static Intrinsic find(String name) {
        return switch (name) {
            case "wrongUse" -> ScenarioNatives::refuse;
            case "notLinearizable" -> ScenarioNatives::fail;
            case "hasInputs" -> call -> call.give(true);
            case "dependsOnInputs" -> call -> call.give(call.expr(0) != null);
            case "areOneObject" -> call -> call.give(call.ref(0) == call.ref(1));
            case "inputsDrawn" -> call -> call.give(call.run.trace.inputCount());
            case "scenarioBegins" -> call -> call.run.trace.calls.clear();
            case "ordersInOneThread" -> call -> call.run.trace.addAssumption(AssumptionKind.CALLS_IGNORE_THEIR_THREAD);
            case "callDrawn" -> ScenarioNatives::addCall;
            case "callBegins" -> onCall((call, record) -> {
                record.thread = call.run.current.id;
                record.begin = nextMoment(call.run.trace);
            });
            case "callReturns" -> onCall((call, record) -> record.end = nextMoment(call.run.trace));
            case "showText" -> onCall((call, record) -> record.append(call.run.machine.strings.read(call.object(1))));
            case "showValue" -> onCall((call, record) -> record.append(textOf(call.nullable(1), call.run.machine.strings)));
            default -> null;
        };
    }

    private static void refuse(Call call) {
        throw new NotFollowed(Gap.of(GapKind.WRONG_USE, "heddle.Linearizable").withDetail(call.text(0)));
    }

    private static void fail(Call call) {
        int calls = call.rawInt(0);
        String where = call.rawInt(1) != 0 ? " in one thread" : "";
        call.run.fail(FindingKind.NOT_LINEARIZABLE, calls == 1 ? "the model gives another result"
                : "no order of these " + calls + " calls, one at a time" + where + ", gives their results");
    }

    private static void addCall(Call call) {
        Trace trace = call.run.trace;
        if (call.run.test.recording().explain()) {
            call.give(trace.calls.size());
            trace.calls.add(new ScenarioCall(call.rawInt(0), call.rawInt(1), trace.inputCount()));
        }
    }

    private static Intrinsic onCall(BiConsumer<Call, ScenarioCall> action) {
        return call -> {
            if (call.rawInt(0) < call.run.trace.calls.size()) {
                action.accept(call, call.run.trace.calls.get(call.rawInt(0)));
            }
        };
    }

    private static ScenarioCall.Moment nextMoment(Trace trace) {
        int last = 0;
        for (ScenarioCall each : trace.calls) {
            last = Math.max(last, Math.max(each.begin.number(), each.end.number()));
        }
        return new ScenarioCall.Moment(trace.events.size(), last + 1);
    }

    private static String textOf(Obj value, Strings strings) {
        if (value == null) {
            return "null";
        }
        String type = value.type.name;
        return switch (type) {
            case "java/lang/String" -> '"' + strings.read(value) + '"';
            case "java/lang/Character" -> "'" + TextNatives.unbox(value) + "'";
            case "java/lang/Boolean", "java/lang/Byte", "java/lang/Short", "java/lang/Integer", "java/lang/Long",
                    "java/lang/Float", "java/lang/Double" -> TextNatives.unbox(value).toString();
            default -> type.substring(type.lastIndexOf('/') + 1) + "{...}";
        };
    }
}
