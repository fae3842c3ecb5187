package heddle.models;

import java.net.URL;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;

/** The classes that a loader knows; see {@code vm.Loaders}. */
@ModelOf("java.lang.ClassLoader")
abstract class ClassLoaderModel {
    private static Object bootClasses;
    private Object knownClasses;
    private Object parallelLockMap;
    private ClassLoader parent;

    private native Class<?> realLoadClass(String name, boolean resolve) throws ClassNotFoundException;
    private native Package realDefinePackage(Class<?> type);
    protected native Class<?> findClass(String name) throws ClassNotFoundException;
    protected native Object getClassLoadingLock(String name);
    public native Package getDefinedPackage(String name);
    protected native Package definePackage(String name, String specificationTitle, String specificationVersion,
            String specificationVendor, String title, String version, String vendor, URL sealBase);

    public static ClassLoader getSystemClassLoader() {
        return ClassLoadersModel.appClassLoader();
    }

    static Class<?> findBootstrapClass(String name) {
        Class<?> type = Jvm.findLoaded(null, name);
        if (type == null) {
            type = Jvm.findClass(name);
        }
        return type == null || Jvm.isOnClassPath(type) ? null : type;
    }

    /** A loader without a parent cannot see the platform's classes, unless the JDK has made it for its own reflection. */
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> type = realLoadClass(name, resolve);
        if (parent != null || type == null || !Jvm.isOfPlatform(type)
                || getClass().getName().equals("jdk.internal.reflect.DelegatingClassLoader")) {
            return type;
        }
        synchronized (getClassLoadingLock(name)) {
            return findClass(name);
        }
    }

    /** A JVM describes a package by the manifest of the jar that it first loads one of its classes from. */
    Package definePackage(Class<?> type) {
        String name = type.getPackageName();
        if (Jvm.hasManifest(type) && !name.isEmpty() && getDefinedPackage(name) == null) {
            boolean isSealed = "true".equalsIgnoreCase(Jvm.packageAttribute(type, "Sealed"));
            try {
                definePackage(name, Jvm.packageAttribute(type, "Specification-Title"),
                        Jvm.packageAttribute(type, "Specification-Version"),
                        Jvm.packageAttribute(type, "Specification-Vendor"),
                        Jvm.packageAttribute(type, "Implementation-Title"),
                        Jvm.packageAttribute(type, "Implementation-Version"),
                        Jvm.packageAttribute(type, "Implementation-Vendor"),
                        isSealed ? Resources.sourceOf(type.getName()).getLocation() : null);
            } catch (IllegalArgumentException expected) {
                // Another thread has just defined it.
            }
        }
        return realDefinePackage(type);
    }

    public void clearAssertionStatus() {
        Vm.cutAtOperation("a change to which assertions are enabled");
    }

    private Class<?> findLoadedClass0(String name) {
        return Jvm.findLoaded(this, name);
    }

    /** Whether HotSpot holds the loader's monitor while it asks that loader for a class, or defines one for it. */
    static boolean isLockedByJvm(Object loader) {
        return loader != null && !(loader instanceof BuiltinClassLoaderModel)
                && ((ClassLoaderModel) loader).parallelLockMap == null;
    }

    static Class<?> defineClass1(ClassLoader loader, String name, byte[] bytes, int start, int length,
            ProtectionDomain domain, String source) {
        if (!isLockedByJvm(loader)) {
            return Jvm.defineByLoader(loader, name, bytes, start, length, domain, source);
        }
        synchronized (loader) {
            return Jvm.defineByLoader(loader, name, bytes, start, length, domain, source);
        }
    }

    static Class<?> defineClass2(ClassLoader loader, String name, ByteBuffer buffer, int start, int length,
            ProtectionDomain domain, String source) {
        byte[] bytes = new byte[length];
        buffer.get(start, bytes);
        return defineClass1(loader, name, bytes, 0, length, domain, source);
    }

    static Class<?> defineClass0(ClassLoader loader, Class<?> lookup, String name, byte[] bytes, int start, int length,
            ProtectionDomain domain, boolean initialize, int flags, Object data) {
        Class<?> type = Jvm.defineByLookup(loader, lookup, name, bytes, start, length, domain, initialize, flags, data);
        return initialize ? Jvm.initialize(type) : type;
    }
}
