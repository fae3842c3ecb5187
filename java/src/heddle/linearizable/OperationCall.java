package heddle.linearizable;

import java.util.Objects;
import java.util.Optional;

/** One call of an operation, with its arguments and its outcome. */
final class OperationCall {
    /** The outcome of a call that throws. */
    private static final class Thrown {
        final Class<?> type;

        Thrown(Class<?> type) {
            this.type = type;
        }
    }

    final int lane;
    private final OperationSpec operation;
    private final Object[] arguments;
    private final int number;
    private Object outcome;

    /** Draws the arguments. The numbers say which inputs the call comes from. */
    OperationCall(OperationSpec operation, int lane, int lengthInput, int firstInput) {
        this.lane = lane;
        this.operation = operation;
        arguments = operation.drawArguments();
        number = Hooks.callDrawn(lengthInput, firstInput);
        Hooks.showText(number, operation.name);
        showAll("(", arguments, ")");
    }

    void run(Object subject) {
        Hooks.callBegins(number);
        outcome = outcomeOf(operation.onSubject, subject);
        Hooks.callReturns(number);
        if (outcome != OperationSpec.NO_RESULT) {
            show(outcome);
        }
    }

    /** Makes the same call on the reference. */
    int agreesWith(Object reference) {
        Object expected = outcomeOf(operation.onModel != null ? operation.onModel : operation.onSubject, reference);
        if (outcome instanceof Thrown actual) {
            return Truth.of(expected instanceof Thrown other && actual.type == other.type);
        }
        if (Hooks.areOneObject(outcome, expected)) {
            return Truth.TRUE;
        }
        boolean isInteger = outcome instanceof Integer || outcome instanceof Long;
        if (isInteger && expected != null && expected.getClass() == outcome.getClass()) {
            return Truth.areEqual(((Number) outcome).longValue(), ((Number) expected).longValue());
        }
        return Truth.of(Objects.deepEquals(outcome, expected));
    }

    /** An {@code Error}, such as a failed assertion, is a finding of its own. */
    private Object outcomeOf(OperationSpec.Invoker invoker, Object target) {
        try {
            return invoker.invoke(target, arguments);
        } catch (Exception exception) {
            return new Thrown(exception.getClass());
        }
    }

    private void show(Object value) {
        if (value instanceof Thrown thrown) {
            Hooks.showText(number, "throws ");
            Hooks.showText(number, thrown.type.getName());
        } else if (value instanceof Optional<?> optional) {
            showAll("Optional[", optional.isPresent() ? new Object[] {optional.get()} : new Object[0], "]");
        } else if (value instanceof Object[] elements) {
            showAll("[", elements, "]");
        } else if (value instanceof Enum<?> constant) {
            Hooks.showText(number, constant.name());
        } else {
            Hooks.showValue(number, value);
        }
    }

    private void showAll(String opening, Object[] values, String closing) {
        Hooks.showText(number, opening);
        for (int i = 0; i < values.length; i++) {
            Hooks.showText(number, i == 0 ? "" : ", ");
            show(values[i]);
        }
        Hooks.showText(number, closing);
    }
}
