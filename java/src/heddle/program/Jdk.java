package heddle.program;

import java.util.List;
import java.util.Set;

/** What heddle knows of the JDK's own classes. */
final class Jdk {
    /**
     * The packages whose code needs nothing of the JVM but what heddle has. All else relies on state that a
     * real JVM sets up as it starts, and might fail here in ways that it never does there.
     */
    private static final Set<String> SELF_CONTAINED = Set.of("java/io", "java/lang", "java/lang/ref", "java/math",
            "java/nio", "java/nio/charset", "java/nio/charset/spi", "java/time", "java/time/chrono", "java/time/temporal",
            "java/util", "java/util/concurrent", "java/util/concurrent/atomic", "java/util/concurrent/locks",
            "java/util/function", "java/util/random", "java/util/regex", "java/util/stream", "jdk/internal/access",
            "jdk/internal/math", "jdk/internal/util", "jdk/internal/util/random", "sun/nio/cs", "sun/security/action",
            "sun/util/locale", "heddle", "heddle/models");

    /** The exceptions among those, by how their names start. */
    private static final List<String> NEEDS_THE_JVM = List.of("java/io/File", "java/io/RandomAccessFile",
            "java/io/Console", "java/io/ObjectInput", "java/io/ObjectOutput", "java/io/ObjectStreamClass",
            "java/io/Unix", "java/lang/ClassLoader", "java/lang/ClassValue", "java/lang/Module", "java/lang/Package",
            "java/lang/Process", "java/lang/SecurityManager", "java/lang/StackWalker", "java/lang/ref/Cleaner",
            "java/nio/Direct", "java/time/ZoneRegion", "java/util/ResourceBundle", "java/util/ServiceLoader",
            "java/util/Calendar", "java/util/Currency", "java/util/TimeZone");

    /** Classes of other packages that are harmless. */
    private static final Set<String> HARMLESS = Set.of("java/lang/reflect/Array",
            "jdk/internal/misc/Unsafe", "jdk/internal/misc/UnsafeConstants", "jdk/internal/misc/ScopedMemoryAccess",
            "jdk/internal/misc/ScopedMemoryAccess$Scope", "jdk/internal/misc/TerminatingThreadLocal");

    /** With their nested classes. So are {@code java.util} and the buffers of {@code java.nio}. */
    private static final Set<String> NOT_THREAD_SAFE = Set.of("java/io/CharArrayWriter", "java/io/DataInputStream",
            "java/io/DataOutputStream", "java/io/LineNumberInputStream", "java/io/LineNumberReader",
            "java/io/PushbackInputStream", "java/io/SequenceInputStream", "java/io/StreamTokenizer",
            "java/lang/AbstractStringBuilder", "java/lang/StringBuilder", "java/nio/charset/CharsetDecoder",
            "java/nio/charset/CharsetEncoder", "java/util/regex/Matcher", "java/util/stream/AbstractPipeline",
            "java/util/stream/AbstractSpinedBuffer", "java/util/stream/SpinedBuffer", "java/util/stream/Streams",
            "heddle/models/Copies");

    /** Fields that collections fill on demand and without a lock, even in methods that only read. */
    private static final Set<String> CACHES = Set.of("keySet", "values", "entrySet", "navigableKeySet", "descendingMap",
            "entrySetView", "navigableKeySetView", "descendingMapView", "zeroLengthElementArray");

    private Jdk() {}

    static boolean canRun(JavaClass type) {
        if (HARMLESS.contains(type.name) || type.extendsClass("java/lang/Throwable")
                || type.extendsClass("java/security/Permission")) {
            return true;
        }
        for (String prefix : NEEDS_THE_JVM) {
            if (type.name.startsWith(prefix)) {
                return false;
            }
        }
        return SELF_CONTAINED.contains(type.packageName());
    }

    /**
     * Races count in the code of mutable classes that promise no thread safety. The others are immutable, lock for
     * themselves or are made for threads, and what races they have are by design.
     */
    static boolean hasBenignRaces(String name) {
        String packageName = name.substring(0, Math.max(name.lastIndexOf('/'), 0));
        int nested = name.indexOf('$');
        String outermost = nested < 0 ? name : name.substring(0, nested);
        boolean isBuffer = packageName.equals("java/nio") && name.contains("Buffer");
        return !packageName.equals("java/util") && !isBuffer && !NOT_THREAD_SAFE.contains(outermost);
    }

    static boolean passesAccessesOn(String name) {
        return name.startsWith("java/util/concurrent/atomic/Atomic") || name.startsWith("heddle/models/Atomic")
                || name.equals("java/util/Arrays") || name.equals("heddle/models/Copies");
    }

    /** The model of {@code Thread} has plain fields where the JDK's are volatile. */
    static boolean synchronisesByRaces(String name) {
        return name.startsWith("java/util/concurrent/") || name.equals("java/lang/Thread");
    }

    /** A concurrent collection is for many threads, and each of its iterators for one. */
    static boolean isConcurrentIterator(String name) {
        // That queue updates its iterators from any thread.
        if (!name.startsWith("java/util/concurrent/") || name.startsWith("java/util/concurrent/ArrayBlockingQueue")) {
            return false;
        }
        return name.endsWith("Iterator") || name.endsWith("Iter") || name.endsWith("Itr");
    }

    static boolean isCache(String field) {
        return CACHES.contains(field);
    }

    /** A string's cached hash. */
    static boolean isUntracked(String owner, String field) {
        return owner.equals("java/lang/String") && (field.equals("hash") || field.equals("hashIsZero"));
    }
}
