package heddle.program;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;

/** A jar, or a folder of classes. */
public final class ClassSource {
    private static final String SUFFIX = ".class";

    private final Path path;
    private final JarFile jar;

    public ClassSource(Path path) {
        this.path = path;
        try {
            jar = Files.isDirectory(path) ? null : new JarFile(path.toFile(), false);
        } catch (IOException e) {
            throw new UserError("cannot read " + path + " as a jar: " + e.getMessage());
        }
    }

    /** The internal names of its classes, in order. */
    public List<String> names() throws IOException {
        try (Stream<String> files = jar != null ? jar.stream().map(ZipEntry::getName)
                : Files.walk(path).map(file -> path.relativize(file).toString())) {
            return files.filter(file -> file.endsWith(SUFFIX) && !file.startsWith("META-INF/"))
                    .filter(file -> !file.endsWith("-info" + SUFFIX))
                    .map(file -> file.substring(0, file.length() - SUFFIX.length())).sorted().toList();
        }
    }

    /** Null if there is no such class. */
    public byte[] read(String name) {
        try {
            if (jar == null) {
                Path file = path.resolve(name + SUFFIX);
                return Files.isRegularFile(file) ? Files.readAllBytes(file) : null;
            }
            ZipEntry entry = jar.getEntry(name + SUFFIX);
            return entry == null ? null : jar.getInputStream(entry).readAllBytes();
        } catch (IOException e) {
            throw new UserError("cannot read " + name + " from " + path + ": " + e.getMessage());
        }
    }

    /** An attribute of its manifest, or null. */
    public String attribute(String name) throws IOException {
        Manifest manifest = jar == null ? null : jar.getManifest();
        return manifest == null ? null : manifest.getMainAttributes().getValue(name);
    }
}
