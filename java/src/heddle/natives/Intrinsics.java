package heddle.natives;

import heddle.program.Method;
import heddle.vm.Exceptions;
import heddle.vm.Intrinsic;

/** The methods that heddle runs itself: what is native in a JVM, and the primitives of the models. */
public final class Intrinsics {
    /** When each run begins, as {@code models.SystemModel} has it. */
    private static final long EPOCH_SECONDS = 1_700_000_000;
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private Intrinsics() {}

    /** Null if the method's own code is to run. */
    public static Intrinsic find(Method method) {
        String owner = method.owner.name;
        if (!method.owner.isJdk() || method.isModel) {
            return null;
        }
        if (method.name.equals("registerNatives")) {
            return call -> {};
        }
        return switch (owner) {
            case "heddle/Heddle" -> InputNatives.ofApi(method);
            case "heddle/models/Vm" -> ofVm(method.name);
            case "java/lang/Class" -> ClassNatives.ofClass(method.name);
            case "jdk/internal/misc/Unsafe" -> AtomicNatives.ofUnsafe(method);
            case "java/lang/invoke/VarHandle" -> AtomicNatives.ofVarHandle(method);
            case "java/lang/Math", "java/lang/StrictMath" -> NumberNatives.ofMath(method);
            case "java/lang/Byte", "java/lang/Short", "java/lang/Character", "java/lang/Integer", "java/lang/Long",
                    "java/lang/Float", "java/lang/Double" -> NumberNatives.ofBox(method);
            default -> ofJdk(owner.substring(owner.lastIndexOf('/') + 1) + "." + method.name, method);
        };
    }

    private static Intrinsic ofVm(String name) {
        Intrinsic found = SyncNatives.find(name);
        found = found != null ? found : ThreadNatives.find(name);
        found = found != null ? found : TextNatives.find(name);
        found = found != null ? found : ClassNatives.ofVm(name);
        return found != null ? found : InputNatives.ofVm(name);
    }

    private static Intrinsic ofJdk(String name, Method method) {
        if (name.endsWith(".fillInStackTrace") && method.owner.packageName().equals("java/lang")) {
            return call -> {
                Exceptions.fillIn(call.run.current, call.object(0));
                call.give(call.object(0));
            };
        }
        return switch (name) {
            case "Object.getClass" -> call -> call.give(call.object(0).type);
            case "Object.hashCode", "System.identityHashCode" -> ObjectNatives::identityHash;
            case "Object.clone" -> ObjectNatives::cloneObject;
            case "System.arraycopy" -> ObjectNatives::arrayCopy;
            case "Array.newArray" -> ObjectNatives::newArray;
            case "Array.getLength" -> call -> call.give(ObjectNatives.array(call.object(0)).length());
            // "No mismatch so far, and all elements are left to compare."
            case "ArraysSupport.vectorizedMismatch" -> call -> call.give(~call.pinned(6));
            case "HashMap.comparableClassFor", "ConcurrentHashMap.comparableClassFor" ->
                    call -> call.give(call.nullable(0) != null && ClassNatives.comparesWithItself(call.object(0).type)
                            ? call.object(0).type : null);
            case "VM.getNanoTimeAdjustment" -> call -> call.give(
                    (EPOCH_SECONDS - call.raw(0)) * NANOS_PER_SECOND + call.run.sync.readClock());
            case "String.intern" -> call -> call.give(call.run.machine.strings.intern(call.text(0)));
            case "Runtime.availableProcessors" -> ThreadNatives::countProcessors;
            case "MethodHandles.lookup", "MethodHandles.privateLookupIn" ->
                    call -> call.give(ObjectNatives.opaque(call, "java/lang/invoke/MethodHandles$Lookup", null));
            case "MethodHandles$Lookup.findVarHandle", "MethodHandles$Lookup.findStaticVarHandle" ->
                    call -> call.give(AtomicNatives.handle(call, ClassNatives.field(call, 1, 2)));
            case "MethodHandles.arrayElementVarHandle" -> call -> call.give(AtomicNatives.handle(call, call.type(0)));
            case "MethodHandles$Lookup.ensureInitialized" -> call -> ClassNatives.initialize(call, call.type(1));
            case "ClassLoader.getSystemClassLoader" -> ClassNatives::classLoader;
            case "VM.isBooted", "VM.isSystemDomainLoader", "AtomicLong.VMSupportsCS8" -> call -> call.give(true);
            // Null, false, zero or nothing at all is the right answer to these.
            case "CDS.initializeFromArchive", "CDS.getRandomSeedForDumping", "CDS.isDumpingClassList",
                    "CDS.isDumpingArchive", "CDS.isSharingEnabled", "VM.getSavedProperty", "StringUTF16.isBigEndian",
                    "NullPointerException.getExtendedNPEMessage", "ForkJoinPool.contextWithPermissions",
                    "ProtectionDomain.<init>", "AccessControlContext.<init>", "Permissions.<init>", "Permissions.add" ->
                    call -> {};
            default -> null;
        };
    }
}
