package heddle.models;

import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.Map;

/** What the natives leave to be written in Java. A class finds its loader and module when asked. */
@ModelOf("java.lang.Class")
final class ClassModel {
    private ClassLoader classLoader;
    private Module module;
    private ProtectionDomain domain;
    private Object[] signers;
    /** The program has defined this class, in this run. */
    private boolean isDefined;

    public native boolean isEnum();
    public native String getName();
    public native String getPackageName();

    private static Class<?> forName0(String name, boolean initialize, ClassLoader loader, Class<?> caller)
            throws ClassNotFoundException {
        Class<?> type = name.startsWith("[") ? ofDescriptor(name, loader) : loadBy(loader, name);
        if (type == null || loader == null && Jvm.isOfPlatform(type) && !Jvm.isCalledByJdk()) {
            throw new ClassNotFoundException(name);
        }
        return initialize ? Jvm.initialize(type) : type;
    }

    /** Null if the descriptor is malformed. */
    private static Class<?> ofDescriptor(String descriptor, ClassLoader loader) throws ClassNotFoundException {
        if (descriptor.startsWith("[")) {
            Class<?> component = ofDescriptor(descriptor.substring(1), loader);
            return component == null ? null : component.arrayType();
        }
        if (descriptor.startsWith("L") && descriptor.endsWith(";")) {
            return loadBy(loader, descriptor.substring(1, descriptor.length() - 1));
        }
        Class<?>[] primitives = {boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class,
            double.class};
        int index = descriptor.length() == 1 ? "ZBCSIJFD".indexOf(descriptor) : -1;
        return index < 0 ? null : primitives[index];
    }

    /** Null if the loader gives no class of that name. A JVM asks a loader only once for each name. */
    static Class<?> loadBy(ClassLoader loader, String name) throws ClassNotFoundException {
        if (loader == null) {
            return ClassLoaderModel.findBootstrapClass(name);
        }
        if ((Object) loader instanceof BuiltinClassLoaderModel) {
            return loader.loadClass(name);
        }
        Class<?> type = findLoadedBy(loader, name);
        if (type != null) {
            return type;
        }
        if (!ClassLoaderModel.isLockedByJvm(loader)) {
            return askLoader(loader, name);
        }
        synchronized (loader) {
            type = findLoadedBy(loader, name);
            return type != null ? type : askLoader(loader, name);
        }
    }

    private static Class<?> findLoadedBy(ClassLoader loader, String name) {
        return name.indexOf('/') < 0 ? Jvm.findLoaded(loader, name) : null;
    }

    private static Class<?> askLoader(ClassLoader loader, String name) throws ClassNotFoundException {
        Class<?> type = loader.loadClass(name);
        if (type == null || !type.getName().equals(name)) {
            return null;
        }
        Jvm.noteLoaded(loader, type);
        return type;
    }

    ClassLoader lazyClassLoader() {
        ClassModel scope = Jvm.scopeOf(this);
        return Jvm.isOnClassPath(scope) ? ClassLoader.getSystemClassLoader() : scope.classLoader;
    }

    public ClassLoader getClassLoader() {
        return Jvm.isOfPlatform(this) && !Jvm.isCalledByJdk() ? ClassLoader.getPlatformClassLoader() : lazyClassLoader();
    }

    public Object[] getSigners() {
        if (Jvm.isSigned(this)) {
            Vm.noteOperation("the signers of a jar");
        }
        return signers == null ? null : signers.clone();
    }

    void setSigners(Object[] wanted) {
        signers = wanted;
    }

    Module lazyModule() {
        if (module == null) {
            module = JdkModules.of(lazyClassLoader(), getPackageName());
        }
        return module;
    }

    private ProtectionDomain getProtectionDomain0() {
        ClassModel scope = Jvm.scopeOf(this);
        if (scope.domain == null && Jvm.isOnClassPath(scope)) {
            scope.domain = new ProtectionDomain(Resources.sourceOf(scope.getName()), null, lazyClassLoader(), null);
        }
        return scope.domain;
    }

    // The JDK would keep the constants, so that one thread could use them without waiting for their initialiser.

    public Object[] getEnumConstants() {
        return isEnum() ? Vm.enumValues(this) : null;
    }

    Object[] getEnumConstantsShared() {
        return getEnumConstants();
    }

    Map<String, Object> enumConstantDirectory() {
        if (!isEnum()) {
            throw new IllegalArgumentException(getName() + " is not an enum class");
        }
        Map<String, Object> directory = new HashMap<>();
        for (Object constant : getEnumConstants()) {
            directory.put(((Enum<?>) constant).name(), constant);
        }
        return directory;
    }
}
