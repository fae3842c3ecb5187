package heddle.program;

import java.util.List;
import java.util.Set;

/** What heddle knows of the JDK's own classes. */
final class Jdk {
    /** With their nested classes. So are {@code java.util}, {@code java.text} and the buffers of {@code java.nio}. */
    private static final Set<String> NOT_THREAD_SAFE = Set.of("java/io/CharArrayWriter", "java/io/DataInputStream",
            "java/io/DataOutputStream", "java/io/LineNumberInputStream", "java/io/LineNumberReader",
            "java/io/ObjectInputStream", "java/io/ObjectOutputStream", "java/io/PushbackInputStream",
            "java/io/SequenceInputStream", "java/io/StreamTokenizer", "java/lang/AbstractStringBuilder",
            "java/lang/ProcessBuilder", "java/lang/StringBuilder", "java/nio/charset/CharsetDecoder",
            "java/nio/charset/CharsetEncoder", "java/security/MessageDigest", "java/time/format/DateTimeFormatterBuilder",
            "java/util/regex/Matcher", "java/util/stream/AbstractPipeline", "java/util/stream/AbstractSpinedBuffer",
            "java/util/stream/SpinedBuffer", "java/util/stream/Streams", "java/util/zip/Adler32", "java/util/zip/CRC32",
            "java/util/zip/CRC32C", "heddle/models/Copies");
    /** Some of these read without their lock, as {@code Timer.purge} and a {@code Vector}'s enumeration do. */
    private static final Set<String> THREAD_SAFE_UTILITIES = Set.of("java/util/Currency", "java/util/Hashtable",
            "java/util/ListResourceBundle", "java/util/Locale", "java/util/ResourceBundle", "java/util/TimeZone",
            "java/util/Timer", "java/util/TimerTask", "java/util/Vector");
    /** Where the classes are sorted into the two kinds, by how their names start. Elsewhere, heddle cannot tell. */
    private static final List<String> OF_KNOWN_SAFETY = List.of("heddle/", "java/io/", "java/lang/", "java/math/",
            "java/net/URI", "java/nio/", "java/text/", "java/time/", "java/util/", "jdk/internal/", "sun/invoke/",
            "sun/misc/", "sun/nio/", "sun/reflect/", "sun/text/", "sun/util/");
    /** The client for HTTP is not, though its name starts so. */
    private static final String HTTP = "jdk/internal/net/";

    /** Classes that access memory as their callers ask, by how their names start. */
    private static final List<String> ACCESSORS = List.of("java/util/concurrent/atomic/Atomic", "heddle/models/Atomic",
            "heddle/models/Copies", "heddle/models/RawMemory", "java/lang/invoke/", "java/lang/reflect/Array",
            "java/lang/reflect/Field", "jdk/internal/misc/ScopedMemoryAccess", "jdk/internal/misc/Unsafe",
            "jdk/internal/reflect/", "sun/misc/Unsafe");

    /** Fields that collections fill on demand and without a lock, even in methods that only read. */
    private static final Set<String> CACHES = Set.of("keySet", "values", "entrySet", "navigableKeySet", "descendingMap",
            "entrySetView", "navigableKeySetView", "descendingMapView", "zeroLengthElementArray");

    private Jdk() {}

    /**
     * Races count in the code of mutable classes that promise no thread safety. The others are immutable, lock for
     * themselves or are made for threads, and what races they have are by design.
     */
    static boolean hasBenignRaces(String name) {
        String packageName = name.substring(0, Math.max(name.lastIndexOf('/'), 0));
        int nested = name.indexOf('$');
        String outermost = nested < 0 ? name : name.substring(0, nested);
        boolean isBuffer = packageName.equals("java/nio") && name.contains("Buffer");
        boolean isUtility = packageName.equals("java/util") && !THREAD_SAFE_UTILITIES.contains(outermost);
        return !isUtility && !packageName.equals("java/text") && !isBuffer
                && !NOT_THREAD_SAFE.contains(outermost) && !isCompressingStream(name);
    }

    /** It lends its buffer to thread-safe classes, and holds no lock in between. */
    static boolean isCompressingStream(String name) {
        boolean isInPackage = name.startsWith("java/util/zip/") || name.startsWith("java/util/jar/");
        return isInPackage && name.endsWith("putStream") && !name.contains("$");
    }

    /** Whether heddle cannot tell a race by design in the class's code from a misuse of the class. */
    static boolean hasUnknownSafety(String name) {
        boolean isKnown = OF_KNOWN_SAFETY.stream().anyMatch(name::startsWith) && !name.startsWith(HTTP);
        return !isKnown && !name.contains(Stubs.MARK);
    }

    static boolean passesAccessesOn(String name) {
        for (String prefix : ACCESSORS) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return name.equals("java/util/Arrays") || name.contains(Stubs.MARK);
    }

    /** The model of {@code Thread} has plain fields where the JDK's are volatile. */
    static boolean synchronisesByRaces(String name) {
        return name.startsWith("java/util/concurrent/") || name.equals("java/lang/Thread");
    }

    /** A thread-safe collection is for many threads, and each of its iterators for one. */
    static boolean isConcurrentIterator(String name) {
        if (name.equals("java/util/Vector$1") || name.equals("java/util/Vector$Itr")
                || name.equals("java/util/Hashtable$Enumerator")) {
            return true;
        }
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
