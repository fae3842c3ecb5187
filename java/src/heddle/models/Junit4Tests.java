package heddle.models;

import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** Has a class's own runner of JUnit 4 list its tests or run one. That covers JUnit 3 too. */
final class Junit4Tests extends RunListener {
    /** Lets one test through, and the suites that hold it. */
    private static final class OneTest extends Filter {
        private final String displayName;

        OneTest(String displayName) {
            this.displayName = displayName;
        }

        @Override
        public boolean shouldRun(Description description) {
            for (Description child : description.getChildren()) {
                if (shouldRun(child)) {
                    return true;
                }
            }
            return description.getDisplayName().equals(displayName);
        }

        @Override
        public String describe() {
            return displayName;
        }
    }

    /** Takes out the tests that come after the one that counts. */
    private static final class AmongOthers extends Filter {
        @Override
        public boolean shouldRun(Description description) {
            return description.isSuite() || TestRun.admitsAmongOthers(description.getDisplayName());
        }

        @Override
        public String describe() {
            return "a test among the others of its class";
        }
    }

    private Junit4Tests() {}

    static void list() {
        for (Class<?> type : TestRun.classesToList()) {
            list(type, Request.aClass(type).getRunner().getDescription());
        }
        Vm.endListing();
    }

    private static void list(Class<?> type, Description description) {
        for (Description child : description.getChildren()) {
            list(type, child);
        }
        if (!description.isTest()) {
            return;
        }
        String name = description.getMethodName();
        if (name == null) {
            Vm.listTest(description.getDisplayName(), type.getName(), "", description.getDisplayName());
            return;
        }
        // A parameterised test has its parameters after its method's name.
        Vm.listTest(description.getClassName() + "." + name, type.getName(), name.split("[\\[(]", 2)[0],
                description.getDisplayName());
    }

    /** An empty name stands for all of the class. */
    static void run(String className, String displayName) throws ClassNotFoundException {
        TestRun.start(displayName, TestRun.IN_TURN);
        Request request = Request.aClass(TestRun.load(className));
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(new Junit4Tests());
        if (!displayName.isEmpty()) {
            request = request.filterWith(TestRun.isAmongOthers() ? new AmongOthers() : new OneTest(displayName));
        }
        request.getRunner().run(notifier);
        TestRun.end();
    }

    @Override
    public void testFailure(Failure failure) {
        if ("initializationError".equals(failure.getDescription().getMethodName())) {
            TestRun.refuse(failure.getException());
        }
        TestRun.noteFailure(failure.getException());
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        TestRun.noteSkip(failure.getDescription().getDisplayName());
    }

    @Override
    public void testIgnored(Description description) {
        TestRun.noteSkip(description.getDisplayName());
    }

    @Override
    public void testFinished(Description description) {
        TestRun.notePass(description.getDisplayName());
        TestRun.noteEnd(description.getDisplayName());
    }
}
