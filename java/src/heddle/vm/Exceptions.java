package heddle.vm;

import heddle.program.JavaClass;
import heddle.program.Method;
import heddle.program.Overlays;
import heddle.wire.Event;
import heddle.wire.FindingKind;
import heddle.wire.Trace;
import java.util.ArrayList;
import java.util.List;

/** Makes a finding of an exception that nothing handles. */
public final class Exceptions {
    /** Where an exception was made: the user's sites, and every frame's method and line. */
    public record Origin(int[] sites, List<Method> methods, List<Integer> lines) {}

    /** As in HotSpot. */
    private static final int MAX_FRAMES = 1024;

    private Exceptions() {}

    public static void fillIn(Run run, Obj exception) {
        VmThread thread = run.current;
        Origin origin = new Origin(thread.stack(), new ArrayList<>(), new ArrayList<>());
        Frame frame = thread.frame;
        while (frame != null && makes(frame.method, exception)) {
            frame = frame.caller;
        }
        for (; frame != null && origin.methods().size() < MAX_FRAMES; frame = frame.caller) {
            if (!isHidden(frame.method.owner) && !Overlays.isWrapped(frame.method)) {
                origin.methods().add(frame.method);
                origin.lines().add(frame.instruction().line);
            }
        }
        if (!run.isInitializer) {
            run.machine.persistentHeap.touch(exception);
        }
        exception.peer = origin;
    }

    /** Such frames are no part of the exception's trace. */
    private static boolean makes(Method method, Obj exception) {
        boolean hasSuchName = method.name.endsWith("<init>") || method.name.equals("fillInStackTrace");
        return hasSuchName && exception.type.isSubtypeOf(method.owner);
    }

    /** HotSpot shows neither the classes of lambdas nor those of method handles. */
    private static boolean isHidden(JavaClass type) {
        return type.name.startsWith("heddle/") || type.isHidden()
                || type.name.startsWith("java/lang/invoke/") && type.name.endsWith("$Holder");
    }

    /** Whether the method only passes a call on, for reflection or for a method handle. */
    public static boolean isPlumbing(Method method) {
        String owner = method.owner.name;
        return method.owner.isStub() || owner.startsWith("heddle/models/")
                || owner.startsWith("java/lang/invoke/LambdaForm$")
                || owner.startsWith("java/lang/invoke/") && owner.endsWith("$Holder")
                || owner.startsWith("jdk/internal/reflect/") && owner.contains("Accessor")
                || owner.equals("java/lang/reflect/Method") && method.name.equals("invoke");
    }

    static boolean isFailedAssertion(Obj exception) {
        return exception.type.extendsClass("java/lang/AssertionError");
    }

    private static boolean isFailedAssumption(Obj exception) {
        return exception.type.extendsClass("org/opentest4j/TestAbortedException")
                || exception.type.extendsClass("org/junit/internal/AssumptionViolatedException");
    }

    /** JUnit 4's assertions throw a plain {@code AssertionError}. */
    private static boolean isFromJunit4(Obj exception) {
        if (!isFailedAssertion(exception) || !(exception.peer instanceof Origin origin) || origin.methods().isEmpty()) {
            return false;
        }
        String thrower = origin.methods().get(0).owner.name;
        return thrower.startsWith("org/junit/") || thrower.startsWith("org/hamcrest/");
    }

    /** If uncaught exceptions are ignored, the thread ends as in a JVM, and others may miss it. */
    public static void fail(Run run, Obj exception) {
        boolean isInTest = run.testLifecycle.hasStarted();
        if (isFailedAssumption(exception) && !isInTest) {
            run.scheduler.stop(VmThread.Stop.ASSUMPTION);
            return;
        }
        int[] stack = sitesOf(exception, run.current);
        String message = messageOf(run, exception);
        boolean isFromJunit5 = exception.type.name.startsWith("org/opentest4j/") && !isFailedAssumption(exception);
        if (isFromJunit5 || isInTest && isFromJunit4(exception)) {
            run.fail(FindingKind.TEST_FAILURE, message != null ? message : "a test failed", stack);
        } else if (isFailedAssertion(exception)) {
            run.fail(FindingKind.ASSERTION, message != null ? message : "this assertion does not hold", stack);
        } else if (run.looksFor(FindingKind.UNCAUGHT_EXCEPTION)) {
            Trace.Failure failure =
                    run.report(FindingKind.UNCAUGHT_EXCEPTION, "nothing catches this " + describe(run, exception), stack);
            if (exception.refs[exception.slotOf("cause")] instanceof Obj cause && cause != exception) {
                int[] sites = sitesOf(cause, run.current);
                failure.otherSite = sites.length > 0 && sites[0] != failure.site ? sites[0] : Event.NO_SITE;
            }
            run.stopAfter(failure);
        }
    }

    private static int[] sitesOf(Obj exception, VmThread thread) {
        return sitesOf(exception).length > 0 ? sitesOf(exception) : thread.stack();
    }

    /** The user's sites that led to its making, innermost first. */
    public static int[] sitesOf(Obj exception) {
        return exception.peer instanceof Origin origin ? origin.sites() : new int[0];
    }

    static String describe(Run run, Obj exception) {
        String message = messageOf(run, exception);
        if (exception.type.name.equals("java/lang/ExceptionInInitializerError") && exception.get("cause") != null
                && exception.get("cause") != exception) {
            message = describe(run, exception.get("cause"));
        }
        return exception.type + (message == null ? "" : ": " + message);
    }

    private static String messageOf(Run run, Obj exception) {
        int slot = run.machine.classes.named("java/lang/Throwable").findField("detailMessage", null).slot;
        return run.machine.strings.read((Obj) exception.refs[slot]);
    }
}
