package heddle.program;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** A jar, or a folder of classes. */
public final class ClassSource {
    private static final String SUFFIX = ".class";

    private final Path path;
    private final ZipFile jar;

    public ClassSource(Path path) {
        this.path = path;
        jar = Files.isDirectory(path) ? null : openJar(path);
    }

    static ZipFile openJar(Path path) {
        try {
            Limits.requireSize(path.toString(), Files.size(path), Limits.JAR_BYTES);
            // A library may have other classes for later releases of Java.
            return new JarFile(path.toFile(), false, ZipFile.OPEN_READ, Runtime.version());
        } catch (IOException e) {
            throw new UserError("cannot read " + path + " as a jar: " + e.getMessage());
        }
    }

    /** macOS keeps a file's attributes in another, whose name ends alike. */
    public static boolean isSideFile(String path) {
        return path.startsWith("._") || path.contains("/._") || path.startsWith("__MACOSX/");
    }

    /** The internal names of its classes, in order. */
    public List<String> names() {
        try (Stream<String> files = jar != null ? jar.stream().map(ZipEntry::getName)
                : Files.walk(path).map(file -> path.relativize(file).toString())) {
            List<String> names = files.filter(file -> file.endsWith(SUFFIX) && !file.startsWith("META-INF/"))
                    .filter(file -> !file.endsWith("-info" + SUFFIX) && !isSideFile(file))
                    .limit(Limits.PROGRAM_CLASSES + 1)
                    .map(file -> file.substring(0, file.length() - SUFFIX.length())).sorted().toList();
            Limits.requireClassCount(path.toString(), names.size());
            return names;
        } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
            throw new UserError("cannot list the classes of " + path + ": " + e.getMessage());
        }
    }

    /** Null if there is no such class. */
    public byte[] read(String name) {
        return readFile(name + SUFFIX);
    }

    /** An attribute of its manifest, or null. */
    public String attribute(String name) {
        Manifest manifest = manifest();
        return manifest == null ? null : manifest.getMainAttributes().getValue(name);
    }

    /** Null if it has none. A JVM ignores that of a folder. */
    Manifest manifest() {
        return jar == null ? null : parseManifest(readFile(JarFile.MANIFEST_NAME), path.toString());
    }

    /** Null for null. */
    static Manifest parseManifest(byte[] bytes, String owner) {
        try {
            return bytes == null ? null : new Manifest(new ByteArrayInputStream(bytes));
        } catch (IOException | IllegalArgumentException e) {
            throw new UserError("the manifest of " + owner + " is damaged: " + e.getMessage());
        }
    }

    /** Its files that are no classes, in order. Those over the limit of a file are left out. */
    public List<String> resourceNames() {
        try (Stream<String> files = jar != null
                ? jar.stream().filter(entry -> !entry.isDirectory() && entry.getSize() <= Limits.FILE_BYTES)
                        .map(ZipEntry::getName)
                : Files.walk(path).filter(file -> Files.isRegularFile(file) && file.toFile().length() <= Limits.FILE_BYTES)
                        .map(file -> path.relativize(file).toString())) {
            return files.filter(file -> !file.endsWith(SUFFIX) && !isSideFile(file)).sorted().toList();
        } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
            throw new UserError("cannot list the files of " + path + ": " + e.getMessage());
        }
    }

    /** With the name of one of its files after this, that file's URL. */
    String url() {
        String file = "file:" + path.toUri().getRawPath();
        return jar == null ? file : "jar:" + file + "!/";
    }

    /** Whether it has a file or a folder of that name. */
    boolean has(String name) {
        return jar == null ? isInside(name) && Files.exists(path.resolve(name)) : jar.getEntry(name) != null;
    }

    private boolean isInside(String name) {
        return name.indexOf(0) < 0 && path.resolve(name).normalize().startsWith(path.normalize());
    }

    /** Null if there is no such file. */
    public byte[] readFile(String name) {
        String what = name + " in " + path;
        try {
            if (jar == null) {
                Path file = path.resolve(name);
                return Files.isRegularFile(file) ? Limits.read(what, Files.size(file), Files.newInputStream(file)) : null;
            }
            ZipEntry entry = jar.getEntry(name);
            return entry == null ? null : Limits.read(what, entry.getSize(), jar.getInputStream(entry));
        } catch (IOException e) {
            throw new UserError("cannot read " + what + ": " + e.getMessage());
        }
    }
}
