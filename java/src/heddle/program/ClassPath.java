package heddle.program;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** The files that the program's class loader finds: the user's, then those of the class path. Also the JDK's. */
public final class ClassPath {
    /** The folder in which the user's classes and resources seem to be. It is the same on every machine. */
    public static final String USER_FOLDER = "/heddle-classes/";
    private static final String CLASS = ".class";
    private static final String JRT = "jrt:/";

    private final Bundle bundle;
    private final List<ClassSource> libraries = new ArrayList<>();
    /** By the library. Null stands for the user's files. */
    private final Map<ClassSource, Optional<Manifest>> manifests = new HashMap<>();

    ClassPath(Bundle bundle) {
        this.bundle = bundle;
        for (String path : bundle.classPath) {
            libraries.add(new ClassSource(Path.of(path)));
        }
    }

    /** Null if no library has the class. */
    byte[] libraryClass(String name) {
        for (ClassSource library : libraries) {
            byte[] bytes = library.read(name);
            if (bytes != null) {
                return bytes;
            }
        }
        return null;
    }

    /** That of the jar which has the class, or null. The user's classes share the first of their manifests. */
    public Manifest manifestOf(JavaClass type) {
        if (type.isJdk() || type.definition != null) {
            return null;
        }
        ClassSource source = type.origin == JavaClass.Origin.USER ? null
                : libraries.stream().filter(library -> library.has(type.name + CLASS)).findFirst().orElseThrow();
        return manifests.computeIfAbsent(source, key -> Optional.ofNullable(key != null ? key.manifest()
                : ClassSource.parseManifest(userFile(JarFile.MANIFEST_NAME), "the program"))).orElse(null);
    }

    /** The URL of each jar or folder that has the resource. */
    public List<String> rootsWith(String name) {
        List<String> roots = new ArrayList<>();
        if (userFile(name) != null || !userFolder(name).isEmpty()) {
            roots.add("file:" + USER_FOLDER);
        }
        for (ClassSource library : libraries) {
            if (library.has(name)) {
                roots.add(library.url());
            }
        }
        return roots;
    }

    /** Null unless the root is one of the class path or a module of the JDK, and has such a file. */
    public byte[] read(String root, String name) {
        if (root.startsWith(JRT)) {
            return JdkModules.read(root.substring(JRT.length(), root.length() - 1), name);
        }
        if (root.equals("file:" + USER_FOLDER)) {
            return userFile(name);
        }
        for (ClassSource library : libraries) {
            if (library.url().equals(root)) {
                return library.readFile(name);
            }
        }
        return null;
    }

    /** Null if there is none. */
    public byte[] userFile(String name) {
        byte[] bytes = name.endsWith(CLASS) ? bundle.classes.get(name.substring(0, name.length() - CLASS.length())) : null;
        return bytes != null ? bytes : bundle.resources.get(name);
    }

    /** The names in one of the user's folders. Empty if there is no such folder. */
    public Set<String> userFolder(String name) {
        String prefix = name.isEmpty() || name.endsWith("/") ? name : name + "/";
        Set<String> names = new TreeSet<>();
        addEntries(bundle.classes.keySet(), CLASS, prefix, names);
        addEntries(bundle.resources.keySet(), "", prefix, names);
        return names;
    }

    private static void addEntries(Set<String> files, String suffix, String folder, Set<String> names) {
        for (String file : files) {
            if (file.startsWith(folder)) {
                int end = file.indexOf('/', folder.length());
                names.add(end < 0 ? file.substring(folder.length()) + suffix : file.substring(folder.length(), end));
            }
        }
    }
}
