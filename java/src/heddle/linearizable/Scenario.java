package heddle.linearizable;

import heddle.Heddle;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Draws the calls of a scenario as inputs. Its lanes are the calls before the threads, each thread's, and those after. */
public final class Scenario {
    private static final int MAX_CALLS = 64;

    public record Size(int threads, int calls, int before, int after) {}

    private final List<OperationSpec> operations;
    private final int[] lengths;
    private final int[] lengthInputs;

    private Scenario(List<OperationSpec> operations, Size size) {
        this.operations = operations;
        lengths = new int[size.threads + 2];
        lengthInputs = new int[lengths.length];
        for (int lane = 1; lane <= size.threads; lane++) {
            lengths[lane] = operationsIn(lane).isEmpty() ? 0 : size.calls;
        }
        lengths[0] = size.before;
        lengths[lengths.length - 1] = size.after;
    }

    /** {@code models} is null if the subject, run by one thread, is the model. */
    public static void check(List<OperationSpec> operations, Size size, Supplier<?> subjects, Supplier<?> models,
            boolean dependsOnThread) {
        validate(operations, size, models != null);
        // Made first, the subject has the same name in each scenario.
        Object subject = subjects.get();
        History history = new History(new Scenario(operations, size).draw());
        if (!dependsOnThread) {
            Hooks.ordersInOneThread();
        }
        history.run(subject);
        Supplier<Reference> references = () -> {
            Object reference = models != null ? models.get() : subjects.get();
            Hooks.require(reference != subject, "the supplier must make a new subject each time");
            return new Reference(reference, dependsOnThread ? history.laneCount() : 0);
        };
        if (history.hasSequentialOrder(references)) {
            return;
        }
        Hooks.require(models != null || !history.hasOneCaller(),
                "a new subject gives other results for the same calls from one thread. Keep its state out of static "
                        + "fields, return values that have equals(), call dependsOnThread(), or name a model");
        Hooks.notLinearizable(history.size(), !dependsOnThread);
    }

    private static void validate(List<OperationSpec> operations, Size size, boolean hasModel) {
        Hooks.require(!operations.isEmpty(), "add an operation before check()");
        Hooks.require(size.threads >= 1 && size.calls >= 1, "threads and calls must be 1 or more");
        Hooks.require(size.before >= 0 && size.after >= 0, "before and after must be 0 or more");
        Hooks.require((long) size.threads * size.calls + size.before + size.after <= MAX_CALLS,
                "a scenario may have at most " + MAX_CALLS + " calls");
        for (OperationSpec operation : operations) {
            Hooks.require(operation.thread < size.threads,
                    "onlyInThread names a thread that check() does not start; threads count from 0");
            Hooks.require(hasModel == (operation.onModel != null),
                    "give each operation a model() if of() names a model, and otherwise none");
        }
    }

    /** {@code usual} decides on an ordinary JVM. */
    static int drawBelow(int count, int usual) {
        return Hooks.hasInputs() ? enumerate(Heddle.range(0, count - 1), count - 1) : usual % count;
    }

    /** Makes each value up to {@code most} a path. A depth-first search flips the last branch first, and so goes upward. */
    private static int enumerate(int input, int most) {
        int value = most;
        while (value > 0 && value != input) {
            value--;
        }
        return value;
    }

    private List<OperationSpec> operationsIn(int lane) {
        boolean isAlone = lane == 0 || lane == lengths.length - 1;
        List<OperationSpec> allowed = new ArrayList<>();
        for (OperationSpec operation : operations) {
            if (operation.isAllowedIn(isAlone ? OperationSpec.ANY_THREAD : lane - 1)) {
                allowed.add(operation);
            }
        }
        return allowed;
    }

    private OperationCall[][] draw() {
        if (Hooks.hasInputs()) {
            drawLengths();
        }
        OperationCall[][] lanes = new OperationCall[lengths.length][];
        for (int lane = 0; lane < lanes.length; lane++) {
            List<OperationSpec> allowed = operationsIn(lane);
            lanes[lane] = new OperationCall[lengths[lane]];
            for (int position = 0; position < lengths[lane]; position++) {
                int firstInput = Hooks.inputsDrawn();
                OperationSpec operation = allowed.get(drawBelow(allowed.size(), lane + position));
                lanes[lane][position] = new OperationCall(operation, lane, lengthInputs[lane], firstInput);
            }
        }
        return lanes;
    }

    /** Scenarios with fewer calls come first, and of those with as many, the ones with a single lane. */
    private void drawLengths() {
        Hooks.scenarioBegins();
        int[] inputs = new int[lengths.length];
        int total = 0;
        int most = 0;
        for (int lane = 0; lane < lengths.length; lane++) {
            lengthInputs[lane] = Hooks.inputsDrawn();
            inputs[lane] = Heddle.range(0, lengths[lane]);
            total += inputs[lane];
            most += lengths[lane];
        }
        int hasSeveral = Truth.TRUE;
        for (int length : inputs) {
            hasSeveral &= Truth.not(Truth.areEqual(length, total));
        }
        enumerate(2 * total + hasSeveral, 2 * most + 1);
        for (int lane = 0; lane < lengths.length; lane++) {
            lengths[lane] = enumerate(inputs[lane], lengths[lane]);
        }
    }
}
