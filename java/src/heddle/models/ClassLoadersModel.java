package heddle.models;

/**
 * The JDK's three loaders. None has a class path of its own. To the JDK's own code, the boot loader has all of the JDK.
 * Only the program sees that {@code java.sql} and the like belong to the platform loader.
 */
@ModelOf("jdk.internal.loader.ClassLoaders")
final class ClassLoadersModel {
    @ModelOf("jdk.internal.loader.URLClassPath")
    interface Unused {}

    @ModelOf("jdk.internal.loader.ClassLoaders$BootClassLoader")
    static final class Boot extends BuiltinClassLoaderModel {
        Boot(Unused path) {}
    }

    @ModelOf("jdk.internal.loader.ClassLoaders$PlatformClassLoader")
    static final class Platform extends BuiltinClassLoaderModel {
        Platform(Boot parent) {}
    }

    @ModelOf("jdk.internal.loader.ClassLoaders$AppClassLoader")
    static final class Application extends BuiltinClassLoaderModel {
        Application(BuiltinClassLoaderModel parent, Unused path) {}
    }

    @ModelOf("jdk.internal.access.JavaLangAccess")
    interface Access {}

    @ModelOf("jdk.internal.access.SharedSecrets")
    static final class Secrets {
        static native Access getJavaLangAccess();
    }

    private static final Access JLA = Secrets.getJavaLangAccess();
    private static final Boot BOOT_LOADER = new Boot(null);
    private static final Platform PLATFORM_LOADER = new Platform(BOOT_LOADER);
    private static final Application APP_LOADER = new Application(PLATFORM_LOADER, null);

    private ClassLoadersModel() {}

    public static native ClassLoader appClassLoader();
}
