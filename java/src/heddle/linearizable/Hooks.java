package heddle.linearizable;

/** What a scenario tells heddle. These bodies run only on an ordinary JVM; {@code ScenarioNatives} has heddle's. */
public final class Hooks {
    private Hooks() {}

    public static void require(boolean holds, String advice) {
        if (!holds) {
            wrongUse(advice);
        }
    }

    static void wrongUse(String advice) {
        throw new IllegalArgumentException("heddle.Linearizable: " + advice);
    }

    static void notLinearizable(int calls, boolean inOneThread) {
        throw new AssertionError("not linearizable");
    }

    static boolean hasInputs() {
        return false;
    }

    /** Asking does not split the path, as a branch on the value would. */
    static boolean dependsOnInputs(int value) {
        return false;
    }

    /** {@code ==} would split the path, since small numbers share their boxes. */
    static boolean areOneObject(Object first, Object second) {
        return first == second;
    }

    static int inputsDrawn() {
        return 0;
    }

    static void scenarioBegins() {}

    /** That is an assumption of {@code verified}. */
    static void ordersInOneThread() {}

    /** Returns the number by which the methods below know the call. */
    static int callDrawn(int lengthInput, int firstInput) {
        return 0;
    }

    static void callBegins(int call) {}

    static void callReturns(int call) {}

    /** Adds to the text of a call, or to that of its result once it has returned. */
    static void showText(int call, String text) {}

    /** Likewise. Formatting an input in the program would split the path. */
    static void showValue(int call, Object value) {}
}
