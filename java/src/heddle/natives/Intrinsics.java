package heddle.natives;

import heddle.program.Method;
import heddle.vm.Exceptions;
import heddle.vm.Intrinsic;
import heddle.vm.VirtualTime;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.objectweb.asm.Opcodes;

/** The methods that heddle runs itself: what is native in a JVM, and the primitives of the models. */
public final class Intrinsics {
    /** For a method whose right answer is null, false, zero or nothing at all. */
    static final Intrinsic NOTHING = call -> {};

    private static final long NANOS_PER_SECOND = 1_000_000_000;
    /** The slot of the parameter {@code length} of {@code vectorizedMismatch}. */
    private static final int MISMATCH_LENGTH = 6;
    private static final List<Function<String, Intrinsic>> VM_FAMILIES = List.of(SyncNatives::find, ThreadNatives::find,
            TextNatives::find, ClassNatives::ofVm, InputNatives::ofVm, TestNatives::find, GapNatives::find,
            GuardNatives::ofVm);
    private static final List<Function<String, Intrinsic>> JDK_FAMILIES = List.of(ReflectionNatives::find,
            HandleNatives::find, LoaderNatives::find, UnsafeNatives::find, HostNatives::find, FileNatives::find);
    /** Natives that only look up fields and methods for the JDK's code in C. */
    private static final Set<String> SET_UP = Set.of("registerNatives", "initIDs", "initNative");

    private Intrinsics() {}

    /** Null if the method's own code is to run. */
    public static Intrinsic find(Method method) {
        String owner = method.owner.name;
        if (!method.owner.isJdk()) {
            return TestNatives.ofLibrary(method);
        }
        if (method.isModel) {
            return null;
        }
        if (GuardNatives.before(method) != null) {
            return GuardNatives.before(method);
        }
        if (SET_UP.contains(method.name) && method.is(Opcodes.ACC_NATIVE)) {
            return NOTHING;
        }
        return switch (owner) {
            case "heddle/Heddle" -> InputNatives.ofApi(method);
            case "heddle/linearizable/Hooks" -> ScenarioNatives.find(method.name);
            case "heddle/models/Vm" -> findIn(VM_FAMILIES, method.name);
            case "java/lang/Class" -> ClassNatives.ofClass(method.name);
            case "jdk/internal/misc/Unsafe" -> UnsafeNatives.ofUnsafe(method);
            case "java/lang/invoke/MethodHandle" -> HandleNatives.ofMethodHandle(method);
            case "java/lang/invoke/VarHandle" -> AtomicNatives.ofVarHandle(method);
            case "java/lang/Math", "java/lang/StrictMath" -> NumberNatives.ofMath(method);
            case "java/lang/Byte", "java/lang/Short", "java/lang/Character", "java/lang/Integer", "java/lang/Long",
                    "java/lang/Float", "java/lang/Double" -> NumberNatives.ofBox(method);
            default -> ofJdk(owner.substring(owner.lastIndexOf('/') + 1) + "." + method.name, method);
        };
    }

    private static Intrinsic findIn(List<Function<String, Intrinsic>> families, String name) {
        for (Function<String, Intrinsic> family : families) {
            Intrinsic found = family.apply(name);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private static Intrinsic ofJdk(String name, Method method) {
        return switch (name) {
            case "Object.getClass" -> call -> call.give(call.object(0).type);
            case "Object.hashCode", "System.identityHashCode" -> ObjectNatives::identityHash;
            case "Throwable.fillInStackTrace" -> call -> Exceptions.fillIn(call.run, call.object(0));
            case "Object.clone" -> ObjectNatives::cloneObject;
            case "System.arraycopy" -> ObjectNatives::arrayCopy;
            case "Array.newArray" -> ObjectNatives::newArray;
            case "Array.getLength" -> call -> call.give(ObjectNatives.requireArray(call.object(0)).length());
            // The result says that all elements are left to compare, which the caller then does one by one.
            case "ArraysSupport.vectorizedMismatch" -> call -> call.give(~call.concretized(MISMATCH_LENGTH));
            case "VM.getNanoTimeAdjustment" -> call -> call.give(
                    (call.run.machine.channel.startTime() - call.raw(0)) * NANOS_PER_SECOND
                            + VirtualTime.readClock(call.run));
            case "Thread.getId", "Thread.threadId" -> ThreadNatives::giveId;
            case "String.intern" -> TextNatives::intern;
            case "ForkJoinPool.getCommonPoolParallelism" -> ThreadNatives::commonPoolParallelism;
            case "Runtime.availableProcessors" -> ThreadNatives::countProcessors;
            case "MethodHandles$Lookup.findVarHandle", "MethodHandles$Lookup.findStaticVarHandle",
                    "MethodHandles.arrayElementVarHandle" -> AtomicNatives::findHandle;
            case "AtomicLong.VMSupportsCS8" -> call -> call.give(true);
            case "CDS.initializeFromArchive", "CDS.getRandomSeedForDumping", "CDS.isDumpingClassList0",
                    "CDS.isDumpingArchive0", "CDS.isSharingEnabled0", "StringUTF16.isBigEndian",
                    "ForkJoinPool.contextWithPermissions", "AccessController.getStackAccessControlContext",
                    "AccessController.getInheritedAccessControlContext", "AccessController.getProtectionDomain",
                    "AccessController.ensureMaterializedForStackWalk", "BootLoader.loadLibrary",
                    "VM.initialize" -> NOTHING;
            default -> findIn(JDK_FAMILIES, name);
        };
    }
}
