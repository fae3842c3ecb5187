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

    /** Races count in the collections and builders that promise no thread safety, and nowhere else. */
    static boolean hasBenignRaces(String name) {
        boolean isCollection = name.startsWith("java/util/") && name.lastIndexOf('/') == "java/util".length();
        return !isCollection && !name.endsWith("StringBuilder") && !name.equals("heddle/models/Copies");
    }

    /** Maps make these views on demand and without a lock. */
    static boolean isViewCache(String field) {
        return Set.of("keySet", "values", "entrySet", "navigableKeySet", "descendingMap").contains(field);
    }

    /** A string's cached hash. */
    static boolean isUntracked(String owner, String field) {
        return owner.equals("java/lang/String") && (field.equals("hash") || field.equals("hashIsZero"));
    }
}
