package heddle.program;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The JDK's code that only looks things up and remembers them: classes, members, method handles, locale data.
 * {@code vm.CacheCalls} says how such code runs.
 */
public final class JdkCaches {
    /** By how their names start. */
    private static final List<String> CLASSES = List.of("java/lang/Class$", "java/lang/ClassLoader$ParallelLoaders",
            "java/lang/Module", "java/lang/NamedPackage", "java/lang/Package", "java/lang/WeakPairMap",
            "java/lang/invoke/", "java/lang/module/", "java/lang/reflect/", "java/util/Currency",
            "java/util/Locale$Cache", "java/util/ResourceBundle", "jdk/internal/access/SharedSecrets",
            "jdk/internal/loader/AbstractClassLoaderValue", "jdk/internal/loader/BootLoader",
            "jdk/internal/loader/BuiltinClassLoader", "jdk/internal/loader/ClassLoaders", "jdk/internal/misc/VM",
            "jdk/internal/module/", "jdk/internal/reflect/", "sun/invoke/", "sun/nio/cs/StandardCharsets",
            "sun/reflect/", "sun/util/calendar/ZoneInfoFile", "sun/util/cldr/", "sun/util/locale/",
            "sun/util/resources/", "heddle/models/JdkModules",
            "heddle/models/Disk", "heddle/models/NativeBlocks", "heddle/models/Resources", "heddle/models/ZipStream$Table");

    /** Among those, the classes that hold the program's state, or that act for the program. */
    private static final Pattern ACTS_FOR_PROGRAM = Pattern.compile("java/lang/invoke/(.*Holder|.*CallSite|SwitchPoint"
            + "|VarHandle(?!s$|[$]).+|LambdaForm[$].*(MH|VH)|BootstrapMethodInvoker|ConstantBootstraps"
            + "|MethodHandleProxies[$].*|MethodHandleImpl[$]ArrayAccessor)|java/lang/reflect/(Array|InvocationHandler)"
            + "|jdk/internal/reflect/.*Accessor(Impl)?[0-9]*|.*ProviderImpl|.*(Exception|Error)|.*[$][$]Lambda.*");

    /** Methods of such classes that run the program's code, or use its objects. */
    private static final Set<String> ACTIONS = Set.of("forName", "forName0", "loadBy", "findLoadedBy", "askLoader",
            "ofDescriptor", "newInstance", "newInstanceWithCaller",
            "newProxyInstance", "invoke", "invokeDefault", "invokeWithArguments", "allocateInstance",
            "ensureInitialized", "toLook", "toChange",
            "getEnumConstants", "getEnumConstantsShared", "enumConstantDirectory");
    private static final Pattern FIELD_ACCESS = Pattern.compile("[gs]et(Boolean|Byte|Char|Short|Int|Long|Float|Double)?");

    private static final Pattern CONFIGURES = Pattern.compile("set|add|remove|reset|read|update|close|push");

    private static final Set<String> LISTS_IN_ANY_ORDER = Set.of("getConstructors", "getDeclaredConstructors",
            "getDeclaredMethods", "getMethods");
    /** Single methods of other classes. */
    private static final Set<String> METHODS = Set.of("java/io/ObjectStreamClass.lookup",
            "java/net/URL.getURLStreamHandler", "java/nio/charset/Charset.defaultCharset",
            "java/nio/charset/Charset.lookup", "java/text/DateFormatSymbols.initializeData",
            "java/time/ZoneOffset.ofTotalSeconds", "java/time/zone/ZoneRules.findTransitionArray",
            "java/time/zone/ZoneRulesProvider.getRules", "java/util/Calendar.setWeekCountData",
            "java/util/Formatter.getDecimalFormatSymbols", "java/text/BreakIterator.getBreakInstance",
            "java/util/Locale.hashCode", "java/util/Locale.toLanguageTag", "java/lang/ClassLoader.definePackage",
            "java/time/format/DateTimeTextProvider.findStore", "java/time/format/DecimalStyle.of",
            "jdk/internal/ref/Cleaner.add", "jdk/internal/ref/Cleaner.remove", "jdk/internal/ref/PhantomCleanable.insert",
            "jdk/internal/ref/PhantomCleanable.remove", "sun/security/jca/ProviderList.getService",
            "heddle/models/Support.initializeGenerated");

    private JdkCaches() {}

    static boolean isCacheClass(String name) {
        if (name.equals("java/lang/Class")) {
            return true;
        }
        for (String prefix : CLASSES) {
            if (name.startsWith(prefix)) {
                return !name.contains(Stubs.MARK) && !ACTS_FOR_PROGRAM.matcher(name).matches();
            }
        }
        return false;
    }

    static boolean isCacheCall(JavaClass owner, String method) {
        if (!owner.isCache) {
            return isLogging(owner) || METHODS.contains(owner.name + "." + method)
                    || owner.isStub() && method.equals(Stubs.RESOLVE);
        }
        boolean accessesField = owner.name.equals("java/lang/reflect/Field") && FIELD_ACCESS.matcher(method).matches();
        return !accessesField && !ACTIONS.contains(method);
    }

    /** The JDK's logging is treated likewise, since all that comes of it is text on the console. */
    public static boolean isLogging(JavaClass type) {
        return type.name.startsWith("java/util/logging/");
    }

    /** Whether a method of the JDK's logging can change what a later call does. */
    public static boolean configures(Method method) {
        return CONFIGURES.matcher(method.name).lookingAt();
    }

    /** Whether the order of its result differs between JVMs, and even between runs of HotSpot. */
    public static boolean listsInAnyOrder(Method method) {
        return LISTS_IN_ANY_ORDER.contains(method.name) && method.owner.name.equals("java/lang/Class");
    }

    static boolean holdsCache(JavaClass owner, String field) {
        return owner.isCache || owner.name.startsWith("jdk/internal/reflect/") && owner.isJdk()
                || owner.isStub() && field.equals(Stubs.CACHE)
                || owner.name.equals("java/text/DateFormatSymbols") && field.equals("cachedHashCode");
    }
}
