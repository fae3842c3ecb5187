package heddle.models;

import java.lang.module.ModuleDescriptor;
import java.nio.ByteBuffer;

/** A module of the JDK's is only a name, and the machine knows what it exports. */
@ModelOf("java.lang.Module")
final class ModuleModel {
    private ModuleDescriptor descriptor;
    private ClassLoader loader;

    public native String getName();
    private native boolean isReflectivelyExportedOrOpen(String packageName, Module other, boolean opens);
    private native boolean realImplIsExportedOrOpen(String packageName, Module other, boolean opens);
    private native boolean realCanRead(Module other);
    private native boolean realCanUse(Class<?> service);
    private native ModuleLayer realGetLayer();

    private static void defineModule0(Module module, boolean isOpen, String version, String location, Object[] packages) {
        JdkModules.add(module);
    }

    public ClassLoader getClassLoader() {
        return Jvm.isOfPlatform(this) && !Jvm.isCalledByJdk() ? ClassLoader.getPlatformClassLoader() : loader;
    }

    ModuleDescriptor lazyDescriptor() {
        if (descriptor == null && Jvm.isJdkModule(this)) {
            byte[] bytes = Jvm.readResource(Resources.rootOf(getName()), "module-info.class");
            descriptor = ModuleDescriptor.read(ByteBuffer.wrap(bytes));
        }
        return descriptor;
    }

    private boolean implIsExportedOrOpen(String packageName, Module other, boolean opens) {
        if (!Jvm.isJdkModule(this)) {
            return realImplIsExportedOrOpen(packageName, other, opens);
        }
        return Jvm.grants(this, packageName, other, opens) || isReflectivelyExportedOrOpen(packageName, other, opens);
    }

    public boolean canRead(Module other) {
        return Jvm.isJdkModule(this) && Jvm.isJdkModule(other) || realCanRead(other);
    }

    public boolean canUse(Class<?> service) {
        return Jvm.isJdkModule(this) || realCanUse(service);
    }

    public ModuleLayer getLayer() {
        return Jvm.isJdkModule(this) ? ModuleLayer.boot() : realGetLayer();
    }
}
