package heddle.models;

import java.nio.ByteBuffer;
import java.security.ProtectionDomain;

/** The classes that a loader knows; see {@code vm.Loaders}. */
@ModelOf("java.lang.ClassLoader")
abstract class ClassLoaderModel {
    private static Object bootClasses;
    private Object knownClasses;
    private Object parallelLockMap;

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
