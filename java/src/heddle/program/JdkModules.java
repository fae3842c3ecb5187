package heddle.program;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleReader;
import java.lang.module.ResolvedModule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** The JDK's modules, as the JVM that heddle runs on has them. */
public final class JdkModules {
    /** By the package's name, with dots. */
    private static final Map<String, Module> OWNERS = new HashMap<>();

    static {
        for (Module module : ModuleLayer.boot().modules()) {
            for (String name : module.getPackages()) {
                OWNERS.put(name, module);
            }
        }
    }

    private JdkModules() {}

    /** The name of the module that has the package, or null. */
    public static String ownerOf(String packageName) {
        Module module = OWNERS.get(packageName.replace('/', '.'));
        return module == null ? null : module.getName();
    }

    public static Set<String> names() {
        Set<String> names = new TreeSet<>();
        for (Module module : ModuleLayer.boot().modules()) {
            names.add(module.getName());
        }
        return names;
    }

    /** Null if there is none. */
    public static Module named(String name) {
        return name == null ? null : ModuleLayer.boot().findModule(name).orElse(null);
    }

    /**
     * Whether a module exports or opens a package to another. Null stands for any module that is not the JDK's. That gets
     * what heddle's own does, as by {@code --add-opens} in {@code JDK_JAVA_OPTIONS}.
     */
    public static boolean grants(String name, String packageName, String otherName, boolean opens) {
        Module module = named(name);
        Module other = Objects.requireNonNullElse(named(otherName), JdkModules.class.getModule());
        return opens ? module.isOpen(packageName, other) : module.isExported(packageName, other);
    }

    /** The binary names of the classes that provide a service, in order. */
    public static List<String> providersOf(String service) {
        List<String> providers = new ArrayList<>();
        for (Module module : ModuleLayer.boot().modules()) {
            for (ModuleDescriptor.Provides provides : module.getDescriptor().provides()) {
                if (provides.service().equals(service) && !isTool(module)) {
                    providers.addAll(provides.providers());
                }
            }
        }
        Collections.sort(providers);
        return providers;
    }

    /** Null unless the class is the JDK's. Those of its tools are left out. */
    static byte[] readClass(String name) {
        Module module = OWNERS.get(name.substring(0, Math.max(name.lastIndexOf('/'), 0)).replace('/', '.'));
        return module == null || isTool(module) ? null : read(module.getName(), name + ".class");
    }

    /** Whether a JVM gives the module to its platform loader. False for null. */
    public static boolean isOfPlatform(String name) {
        return name != null && named(name).getClassLoader() == ClassLoader.getPlatformClassLoader();
    }

    private static boolean isTool(Module module) {
        return module.getClassLoader() == ClassLoader.getSystemClassLoader();
    }

    /** Null if the module has no such file. */
    static byte[] read(String module, String name) {
        ResolvedModule resolved = ModuleLayer.boot().configuration().findModule(module).orElse(null);
        if (resolved == null) {
            return null;
        }
        try (ModuleReader reader = resolved.reference().open(); InputStream in = reader.open(name).orElse(null)) {
            return in == null ? null : in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
