package heddle.natives;

import heddle.program.JavaClass;
import heddle.program.JdkModules;
import heddle.program.Method;
import heddle.program.NotFollowed;
import heddle.vm.Call;
import heddle.vm.Exceptions;
import heddle.vm.Frame;
import heddle.vm.Intrinsic;
import heddle.vm.VirtualTime;
import heddle.wire.AssumptionKind;
import java.util.List;
import java.util.TimeZone;
import java.util.TreeSet;

/** What a program can learn of the machine that heddle runs on. Nothing here changes that machine. */
final class HostNatives {
    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final int PROCESS_ID = 4242;

    private HostNatives() {}

    /** By the class's simple name and the method's. */
    static Intrinsic find(String name) {
        return switch (name) {
            case "Jvm.isCalledByJdk" -> call -> call.give(originOfCaller(call) == JavaClass.Origin.JDK);
            case "Jvm.isInside" -> call -> call.give(isInside(call.run.current.frame, call.text(0)));
            case "Jvm.frameType" -> call -> call.give(TextNatives.methodOfFrame(call).owner);
            case "Jvm.frameDescriptor" -> call -> call.give(TextNatives.methodOfFrame(call).descriptor);
            case "Jvm.frameModule" -> call -> call.give(LoaderNatives.jdkModuleOf(TextNatives.methodOfFrame(call).owner));
            case "Jvm.overridesPrinting" -> HostNatives::overridesPrinting;
            case "Jvm.noteSurroundings" -> HostNatives::noteSurroundings;
            case "Jvm.localName" -> call -> call.give(LocalHost.name());
            case "Jvm.localAddress" -> call -> call.give(LocalHost.address());
            case "Jvm.noteShutdownHook" -> HostNatives::noteShutdownHook;
            case "Jvm.noteProperty" -> call -> call.run.machine.startProperties.note(call.run, call.text(0),
                    call.rawBoolean(1));
            case "Jvm.moduleNames" -> call -> call.giveTexts(JdkModules.names());
            case "Jvm.variableNames" -> call -> call.giveTexts(new TreeSet<>(System.getenv().keySet()));
            case "VMManagementImpl.getVersion0" -> call -> call.give("1.0");
            case "VMManagementImpl.getStartupTime" -> call -> call.give(VirtualTime.startMillis(call.run));
            case "VMManagementImpl.getUptime0" -> call -> call.give(VirtualTime.readClock(call.run) / NANOS_PER_MILLI);
            case "VMManagementImpl.getVmArguments0", "VM.getRuntimeArguments" -> call -> call.giveTexts(List.of());
            case "VMManagementImpl.getProcessId", "ProcessHandleImpl.getCurrentPid0" -> HostNatives::giveProcessId;
            case "VMManagementImpl.initOptionalSupportFields" -> Intrinsics.NOTHING;
            case "ProcessHandleImpl.isAlive0" -> HostNatives::startOfProcess;
            case "InetAddress.isIPv4Available" -> call -> call.give(true);
            case "TimeZone.getSystemTimeZoneID" -> call -> {
                noteSurroundings(call);
                call.give(TimeZone.getDefault().getID());
            };
            case "TimeZone.getSystemGMTOffsetID", "Inet4Address.init", "Inet6Address.init",
                    "InetAddressImplFactory.isIPv6Supported", "InetAddress.isIPv6Supported" -> Intrinsics.NOTHING;
            default -> null;
        };
    }

    private static void noteSurroundings(Call call) {
        call.run.trace.addAssumption(AssumptionKind.SAME_SURROUNDINGS);
    }

    private static void giveProcessId(Call call) {
        call.run.trace.addAssumption(AssumptionKind.ONE_SET_OF_IDS);
        call.give(PROCESS_ID);
    }

    private static void overridesPrinting(Call call) {
        Method printer = call.object(0).type.findMethod("printStackTrace(Ljava/io/PrintStream;)V");
        call.give(!printer.owner.name.equals("java/lang/Throwable"));
    }

    private static void startOfProcess(Call call) {
        if (call.concretized(0) != PROCESS_ID) {
            throw NotFollowed.operation("another process");
        }
        call.give(VirtualTime.startMillis(call.run));
    }

    /** No hook is run. Those of the JDK and of libraries only tidy up, but the user's may hold a check. */
    private static void noteShutdownHook(Call call) {
        JavaClass.Origin origin = originOfCaller(call);
        if (origin == JavaClass.Origin.USER) {
            call.run.addGap(NotFollowed.operation("a shutdown hook").gap);
        } else if (origin == JavaClass.Origin.LIBRARY) {
            call.run.trace.addAssumption(AssumptionKind.LIBRARY_IS_SOUND, "a library's shutdown hook", 0);
        }
    }

    private static boolean isInside(Frame innermost, String className) {
        Frame frame = innermost;
        while (frame != null && !frame.method.owner.name.equals(className)) {
            frame = frame.caller;
        }
        return frame != null;
    }

    /** Whose code has called the class of the running method. */
    private static JavaClass.Origin originOfCaller(Call call) {
        Frame frame = call.run.current.frame;
        while (frame != null && (frame.method.owner == call.caller() || Exceptions.isPlumbing(frame.method)
                || frame.method.owner.name.equals("java/lang/System"))) {
            frame = frame.caller;
        }
        return frame == null ? JavaClass.Origin.JDK : frame.method.owner.scope().origin;
    }
}
