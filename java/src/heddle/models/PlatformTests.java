package heddle.models;

import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Has the launcher of JUnit 5 list tests or run one, with whatever engines the class path has. */
final class PlatformTests implements TestExecutionListener {
    /** Takes out the tests that come after the one that counts. */
    private static final class AmongOthers implements PostDiscoveryFilter {
        @Override
        public FilterResult apply(TestDescriptor test) {
            return FilterResult.includedIf(TestRun.admitsAmongOthers(test.getUniqueId().toString()));
        }
    }

    private static final int NO_METHOD = -1;

    /** Of the containers and tests that are running. An engine is the outermost. */
    private int depth;
    /** The depth at which the running test or template has started. */
    private int depthOfMethod = NO_METHOD;

    private PlatformTests() {}

    static void list() {
        LauncherDiscoveryRequestBuilder request = request();
        for (Class<?> type : TestRun.classesToList()) {
            request.selectors(DiscoverySelectors.selectClass(type));
        }
        TestPlan plan = launcher().discover(request.build());
        for (TestIdentifier engine : plan.getRoots()) {
            listChildren(plan, engine, "", "");
        }
        Vm.endListing();
    }

    /** A nested class that is inherited is named after its heir. */
    private static void listChildren(TestPlan plan, TestIdentifier parent, String className, String shownClass) {
        for (TestIdentifier child : plan.getChildren(parent)) {
            TestSource source = child.getSource().orElse(null);
            String id = child.getUniqueId();
            if (source instanceof ClassSource type && !child.isTest()) {
                String name = type.getClassName();
                boolean isNested = id.startsWith("/[nested-class", parent.getUniqueId().length());
                listChildren(plan, child, name, isNested ? shownClass + name.substring(name.lastIndexOf('$')) : name);
            } else if (!plan.getChildren(child).isEmpty()) {
                listChildren(plan, child, className, shownClass);
            } else if (source instanceof MethodSource method) {
                Vm.listTest(shownClass + "." + method.getMethodName(), method.getClassName(), method.getMethodName(), id);
            } else {
                Vm.listTest(shownClass + "." + child.getDisplayName(), className, "", id);
            }
        }
    }

    /** An empty id stands for all of the class. */
    static void run(String className, String id, int invocations, boolean runsIfDisabled) {
        TestRun.start(id, invocations);
        try {
            LauncherDiscoveryRequestBuilder request = request().selectors(id.isEmpty() || TestRun.isAmongOthers()
                    ? DiscoverySelectors.selectClass(TestRun.load(className)) : DiscoverySelectors.selectUniqueId(id));
            if (TestRun.isAmongOthers()) {
                request.filters(new AmongOthers());
            }
            if (runsIfDisabled) {
                request.configurationParameter("junit.jupiter.conditions.deactivate", "org.junit.*DisabledCondition");
            }
            launcher().execute(request.build(), new PlatformTests());
        } catch (ClassNotFoundException | RuntimeException | Error e) {
            TestRun.refuse(e);
        }
        TestRun.end();
    }

    /** The class path's own listeners only write reports. */
    private static Launcher launcher() {
        return LauncherFactory.create(LauncherConfig.builder().enableTestExecutionListenerAutoRegistration(false).build());
    }

    private static LauncherDiscoveryRequestBuilder request() {
        return LauncherDiscoveryRequestBuilder.request().filters(EngineFilter.excludeEngines("junit-vintage"))
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        if (depthOfMethod == NO_METHOD && test.getSource().orElse(null) instanceof MethodSource) {
            depthOfMethod = depth;
        }
        depth++;
    }

    /** JUnit is slow to spell an id out, and a test that runs by itself needs none. */
    private static String selectorOf(TestIdentifier test) {
        return TestRun.isAmongOthers() ? test.getUniqueId() : "";
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        TestRun.noteSkip(selectorOf(test));
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        depth--;
        if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            TestRun.noteFailure(result.getThrowable().orElseGet(AssertionError::new));
        } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            TestRun.noteSkip(selectorOf(test));
        } else if (test.isTest()) {
            TestRun.notePass(selectorOf(test));
        }
        if (depth == depthOfMethod) {
            depthOfMethod = NO_METHOD;
            TestRun.noteEnd(selectorOf(test));
        }
        // What is left would only shut the engine down, in each run.
        if (depth == 1) {
            TestRun.end();
        }
    }
}
