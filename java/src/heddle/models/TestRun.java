package heddle.models;

import java.util.ArrayList;
import java.util.List;

/** Hears from JUnit how its one test goes, and tells the machine. Only the main thread uses these fields. */
final class TestRun {
    // How the invocations of a template are run.
    /** One after another, as in JUnit. */
    static final int IN_TURN = 0;
    /** One after another, until one has left the state as it found it. */
    static final int UNTIL_ALIKE = 1;
    /** An input picks one. Their executions then add up, and do not multiply. */
    static final int EACH_ALONE = 2;

    /** Ends a template before its last invocation. */
    @SuppressWarnings("serial")
    private static final class EnoughInvocations extends RuntimeException {}

    private static final int MAX_CAUSES = 16;

    private static List<Class<?>> classesToList;
    private static int invocations;
    private static int invocationCount;
    private static int wantedInvocation;
    private static boolean hasInvoked;
    private static Object stateBeforeInvocation;
    private static boolean hasPassed;
    private static boolean hasSkipped;
    /** The test whose result counts, if others of its class run too; see {@code vm.TestLifecycle}. Otherwise null. */
    private static String amongOthers;
    private static boolean hasAdmittedTest;

    private TestRun() {}

    static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName(name, false, ClassLoader.getSystemClassLoader());
    }

    static void addClass(String name) throws ClassNotFoundException {
        if (classesToList == null) {
            classesToList = new ArrayList<>();
        }
        classesToList.add(load(name));
    }

    static List<Class<?>> classesToList() {
        return classesToList;
    }

    /** An empty selector stands for all of a class. */
    static void start(String selector, int howToInvoke) {
        if (!selector.isEmpty() && (Vm.needsAllTests() || Vm.needsEarlierTests())) {
            amongOthers = selector;
        }
        invocations = isAmongOthers() ? IN_TURN : howToInvoke;
        Vm.startTest();
    }

    static boolean isAmongOthers() {
        return amongOthers != null;
    }

    /** Call for each test of the class, in their order. */
    static boolean admitsAmongOthers(String selector) {
        boolean isAdmitted = !hasAdmittedTest || Vm.needsAllTests();
        hasAdmittedTest |= selector.equals(amongOthers);
        return isAdmitted;
    }

    /** The selector of an invocation starts with that of its template. */
    private static boolean counts(String selector) {
        return !isAmongOthers() || selector.equals(amongOthers) || selector.startsWith(amongOthers + "/");
    }

    /** Takes the place of the filter that Jupiter asks before each invocation of a template. */
    static boolean admitsInvocation() {
        if (invocations == UNTIL_ALIKE) {
            Object state = Vm.stateAtRest();
            if (Vm.isSameState(state, stateBeforeInvocation)) {
                throw new EnoughInvocations();
            }
            stateBeforeInvocation = state;
        } else if (invocations == EACH_ALONE) {
            return isWantedInvocation();
        }
        return true;
    }

    private static boolean isWantedInvocation() {
        if (hasInvoked) {
            throw new EnoughInvocations();
        }
        if (invocationCount == 0) {
            wantedInvocation = Vm.chooseInvocation();
        }
        invocationCount++;
        if (wantedInvocation == invocationCount) {
            hasInvoked = true;
            return true;
        }
        if (Vm.needsEarlierInvocations()) {
            return true;
        }
        Vm.noteInvocationIsLeftOut();
        return false;
    }

    static void notePass(String selector) {
        hasPassed |= counts(selector);
    }

    static void noteSkip(String selector) {
        hasSkipped |= counts(selector);
    }

    /** A test or a template has ended, with its own tear-down. */
    static void noteEnd(String selector) {
        if (!isAmongOthers() || selector.equals(amongOthers)) {
            Vm.noteTestIsOver();
        }
    }

    static void noteFailure(Throwable failure) {
        if (failure instanceof EnoughInvocations) {
            return;
        }
        Throwable located = withLineOfUser(failure, 0);
        if (isOfClassPath(failure) || located == null && isRefusal(failure)) {
            refuse(failure);
        } else if (located == failure) {
            Vm.uncaught(failure);
        } else {
            Vm.failTest(failure instanceof AssertionError ? failure.getMessage() : failure.toString(), located);
        }
    }

    static void refuse(Throwable why) {
        Vm.cutAtTest("JUnit fails with " + why.toString().replaceAll("\\s+", " "));
    }

    /** The exception, or the first among its causes and suppressed ones, that the user's code led to. Null if none is. */
    private static Throwable withLineOfUser(Throwable exception, int depth) {
        if (exception == null || depth == MAX_CAUSES || Vm.hasLineOfUser(exception)) {
            return depth == MAX_CAUSES ? null : exception;
        }
        Throwable found = withLineOfUser(exception.getCause(), depth + 1);
        for (Throwable suppressed : exception.getSuppressed()) {
            found = found != null ? found : withLineOfUser(suppressed, depth + 1);
        }
        return found;
    }

    /** JUnit cannot run the test as it is declared. */
    private static boolean isRefusal(Throwable failure) {
        for (Class<?> type = failure.getClass(); type != null; type = type.getSuperclass()) {
            String name = type.getName();
            if (name.equals("org.junit.platform.commons.JUnitException") || name.endsWith(".InitializationError")) {
                return true;
            }
        }
        return false;
    }

    /** The test's own build may have another class path than heddle. */
    private static boolean isOfClassPath(Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
            boolean isMissing = cause instanceof ClassNotFoundException || cause instanceof IncompatibleClassChangeError
                    || cause instanceof NoClassDefFoundError;
            if (isMissing && !Vm.hasLineOfUser(cause)) {
                return true;
            }
            cause = cause.getCause();
        }
        return false;
    }

    /** JUnit is done with the test's class. */
    static void end() {
        // The input can also name an invocation that the template does not have.
        if (hasSkipped || !hasPassed && invocationCount == 0) {
            Vm.skipTest();
        } else {
            Vm.passTest();
        }
    }
}
