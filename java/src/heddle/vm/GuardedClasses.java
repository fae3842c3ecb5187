package heddle.vm;

import heddle.program.JavaClass;
import heddle.program.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Says which of the JDK's classes have {@link Guards}. */
final class GuardedClasses {
    enum Role {
        /** Its objects have nothing to do with guards. */
        NONE,
        /** Each of its objects has a guard of its own. */
        SYNCHRONISER,
        /** Its objects share the guard of the object whose code allocates them, if that has one. */
        PART,
        /** As a part, or else as a synchroniser. It makes the guard fair. */
        FAIR_PART,
    }

    private static final String PACKAGE = "java/util/concurrent/";
    static final String FUTURE = PACKAGE + "FutureTask";
    private static final String SET = "heddle/models/GuardedSet";
    static final String CONDITION = "heddle/models/LockCondition";
    /**
     * {@code CompletableFuture} is left out, since a program can see which thread runs a dependent action. So is
     * {@code ForkJoinPool}, and an unfair {@code ReentrantLock} and a {@code CountDownLatch} have models.
     */
    private static final Set<String> SYNCHRONISERS = Set.of("ArrayBlockingQueue", "CyclicBarrier", "DelayQueue", "Exchanger",
            "FutureTask", "LinkedBlockingDeque", "LinkedBlockingQueue", "LinkedTransferQueue", "Phaser",
            "PriorityBlockingQueue", "Semaphore", "SynchronousQueue", "ThreadPerTaskExecutor", "ThreadPoolExecutor",
            "locks/ReentrantReadWriteLock", "locks/StampedLock");
    /** Its pool reads it under the pool's lock. */
    private static final String SCHEDULED_TASK = PACKAGE + "ScheduledThreadPoolExecutor$ScheduledFutureTask";
    /** The fields that lead to the number of permits or elements. */
    private static final Map<String, List<String>> COUNTERS = Map.of("ArrayBlockingQueue", List.of("count"),
            "LinkedBlockingDeque", List.of("count"), "LinkedBlockingQueue", List.of("count", "value"),
            "PriorityBlockingQueue", List.of("size"), "Semaphore", List.of("sync", "state"));

    /** By the class's index. */
    private final List<Role> roles = new ArrayList<>();

    Role roleOf(JavaClass type) {
        while (roles.size() <= type.index) {
            roles.add(null);
        }
        if (roles.get(type.index) == null) {
            roles.set(type.index, findRole(type));
        }
        return roles.get(type.index);
    }

    /** Whether its code runs only in the operations of a synchroniser. */
    boolean isOfSynchroniser(JavaClass type) {
        return roleOf(type) == Role.SYNCHRONISER || roleOf(type) == Role.FAIR_PART
                || type.name.startsWith(PACKAGE + "locks/ReentrantReadWriteLock$");
    }

    private static Role findRole(JavaClass type) {
        if (type.name.equals(SCHEDULED_TASK) || type.name.equals(CONDITION) || type.name.equals(SET)) {
            return Role.PART;
        }
        if (synchroniserAmong(type) != null) {
            return Role.SYNCHRONISER;
        }
        if (!type.name.startsWith(PACKAGE) || type.extendsClass("java/lang/Throwable")) {
            return Role.NONE;
        }
        return type.name.endsWith("$FairSync") ? Role.FAIR_PART : Role.PART;
    }

    /** The class or the superclass that is listed above, or null. */
    static JavaClass synchroniserAmong(JavaClass type) {
        for (JavaClass each = type; each != null; each = each.superclass) {
            if (each.name.startsWith(PACKAGE) && SYNCHRONISERS.contains(each.name.substring(PACKAGE.length()))) {
                return each;
            }
        }
        return null;
    }

    /** For a result of {@link #synchroniserAmong}. Empty unless that is a semaphore or a queue that counts its elements. */
    static List<String> pathToCounter(JavaClass listed) {
        return listed == null ? List.of() : COUNTERS.getOrDefault(listed.name.substring(PACKAGE.length()), List.of());
    }

    /** Whether a method can be a part of an operation. Most that the synchronisers inherit make several. */
    static boolean canBeInOperation(Method method) {
        if (method.canBeInOperation == null) {
            method.canBeInOperation = isOfOperations(method);
        }
        return method.canBeInOperation;
    }

    private static boolean isOfOperations(Method method) {
        JavaClass type = method.owner;
        if (type.name.startsWith(PACKAGE)) {
            return type.isJdkCode() && !type.name.endsWith("ExecutorService") && !method.name.startsWith("invokeA");
        }
        return type.name.startsWith("heddle/models/") || type.name.equals("java/lang/Thread")
                || type.name.equals("java/util/AbstractCollection") && method.name.equals("isEmpty");
    }

    /** Whether an operation of that name is likely to change nothing. A wrong guess only costs a step. */
    static boolean isQuery(String method) {
        return method.startsWith("is") || method.startsWith("get") || method.startsWith("has") || switch (method) {
            case "availablePermits", "contains", "peek", "remainingCapacity", "size", "state", "toArray", "toString",
                    "tryOptimisticRead", "validate" -> true;
            default -> false;
        };
    }

    /** The slots of an object that are the JDK's, and not those of a subclass of the program's. */
    static int slotsOfJdk(JavaClass type) {
        return type.isJdk() ? type.instanceSlots : slotsOfJdk(type.superclass);
    }
}
