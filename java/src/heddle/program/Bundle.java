package heddle.program;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/**
 * A built program: one jar with the user's classes and a list of what else a run needs. The same classes give
 * the same bytes, so a witness can tell by its hash whether the program has changed.
 */
public final class Bundle {
    private static final String DESCRIPTION = "META-INF/heddle.txt";
    private static final String RESOURCES = "META-INF/resources/";
    private static final String FORMAT = "2";
    private static final String FORMAT_WITHOUT_TESTS = "1";
    private static final int CLASS_FILE_MAGIC = 0xCAFEBABE;
    private static final int MAJOR_VERSION_OFFSET = 6;
    private static final LocalDateTime FIXED_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    /** By internal name. */
    public final Map<String, byte[]> classes = new TreeMap<>();
    /** The user's other files, by their paths among the classes. */
    public final Map<String, byte[]> resources = new TreeMap<>();
    /** The path of each class's source, where that is known. */
    public final Map<String, String> sources = new TreeMap<>();
    public final List<String> classPath = new ArrayList<>();
    /** {@code Class.method}, with the class's binary name; empty if JUnit tests are the entries. */
    public String entry = "";
    /** Lengths of the entry's array parameters, by name. */
    public final Map<String, Integer> arrays = new TreeMap<>();
    /** The JUnit tests, each as {@code junit.TestCase} encodes it. */
    public final List<String> tests = new ArrayList<>();
    /** It was built by a release that did not list them. */
    public boolean lacksTests;
    private long classBytes;

    public static Bundle read(Path path) throws IOException {
        Bundle bundle = new Bundle();
        try (ZipFile zip = ClassSource.openJar(path)) {
            if (zip.getEntry(DESCRIPTION) == null) {
                throw new UserError(path + " was not built by heddle");
            }
            for (ZipEntry entry : Collections.list(zip.entries())) {
                byte[] bytes = Limits.read(entry + " in " + path, entry.getSize(), zip.getInputStream(entry));
                if (entry.getName().equals(DESCRIPTION)) {
                    new String(bytes, StandardCharsets.UTF_8).lines().forEach(bundle::parseLine);
                } else if (entry.getName().startsWith(RESOURCES)) {
                    bundle.addResource(entry.getName().substring(RESOURCES.length()), bytes);
                } else {
                    bundle.addClass(entry.getName().substring(0, entry.getName().lastIndexOf('.')), bytes);
                }
            }
        }
        KeptLibraries.replaceMissing(bundle.classPath, path);
        return bundle;
    }

    /** The first class of a name stands. */
    public void addClass(String name, byte[] bytes) {
        if (!isClassFile(ByteBuffer.wrap(bytes))) {
            throw damaged(name);
        }
        if (classes.putIfAbsent(name, bytes) == null) {
            classBytes += bytes.length;
            Limits.requireSize("the program", classBytes, Limits.PROGRAM_BYTES);
            Limits.requireClassCount("the program", classes.size());
        }
    }

    /** The first file of a name stands. */
    public void addResource(String name, byte[] bytes) {
        if (resources.putIfAbsent(name, bytes) == null) {
            classBytes += bytes.length;
            Limits.requireSize("the program", classBytes, Limits.PROGRAM_BYTES);
        }
    }

    /** Whether any class has such a name or text among its constants. */
    public boolean mentions(Pattern name) {
        return classes.values().stream()
                .anyMatch(bytes -> name.matcher(new String(bytes, StandardCharsets.ISO_8859_1)).find());
    }

    private void parseLine(String line) {
        String[] words = line.split("\t", -1);
        switch (words[0]) {
            case "entry" -> entry = words[1];
            case "class-path" -> classPath.add(words[1]);
            case "test" -> tests.add(words[1]);
            case "source" -> sources.put(words[1], words[2]);
            case "array" -> arrays.put(words[1], Integer.valueOf(words[2]));
            default -> {
                lacksTests = line.equals("format\t" + FORMAT_WITHOUT_TESTS);
                if (!lacksTests && !line.equals("format\t" + FORMAT)) {
                    throw new UserError("the program was built by another release of heddle; build it again");
                }
            }
        }
    }

    public void write(Path path) throws IOException {
        StringBuilder description = new StringBuilder("format\t" + FORMAT + "\nentry\t" + entry + "\n");
        classPath.forEach(library -> description.append("class-path\t" + library + "\n"));
        sources.forEach((name, source) -> description.append("source\t" + name + "\t" + source + "\n"));
        tests.forEach(test -> description.append("test\t" + test + "\n"));
        arrays.forEach((name, length) -> description.append("array\t" + name + "\t" + length + "\n"));
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(path))) {
            if (Release.RUNNING != Release.DEFAULT) {
                // src/runner/java/java.cpp picks the JVM by this.
                zip.setComment("for Java " + Release.RUNNING);
            }
            addDescription(zip, description.toString().getBytes(StandardCharsets.UTF_8));
            for (Map.Entry<String, byte[]> each : classes.entrySet()) {
                add(zip, new ZipEntry(each.getKey() + ".class"), each.getValue());
            }
            for (Map.Entry<String, byte[]> each : resources.entrySet()) {
                add(zip, new ZipEntry(RESOURCES + each.getKey()), each.getValue());
            }
        }
    }

    /** It comes first and is not compressed, so that src/runner/java/java.cpp can read the class path. */
    private static void addDescription(ZipOutputStream zip, byte[] bytes) throws IOException {
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        ZipEntry entry = new ZipEntry(DESCRIPTION);
        entry.setMethod(ZipEntry.STORED);
        entry.setSize(bytes.length);
        entry.setCrc(checksum.getValue());
        add(zip, entry, bytes);
    }

    private static void add(ZipOutputStream zip, ZipEntry entry, byte[] bytes) throws IOException {
        entry.setTimeLocal(FIXED_TIME);
        zip.putNextEntry(entry);
        zip.write(bytes);
    }

    /** Where no source was given, the path that its package and its class file suggest. */
    public String sourceOf(JavaClass type) {
        String file = type.node.sourceFile != null ? type.node.sourceFile : type.simpleName() + ".class";
        return sources.getOrDefault(type.name, type.packageName().isEmpty() ? file : type.packageName() + "/" + file);
    }

    public static ClassNode parse(String name, byte[] bytes) {
        if (!isClassFile(ByteBuffer.wrap(bytes))) {
            throw damaged(name);
        }
        Release.requireRunnable(name, bytes);
        ClassNode node = new ClassNode();
        try {
            Release.readerOf(bytes).accept(node, ClassReader.SKIP_FRAMES);
            if (ByteBuffer.wrap(bytes).getChar(MAJOR_VERSION_OFFSET) < Opcodes.V1_7) {
                node.methods.replaceAll(Rewrites::inlineSubroutines);
            }
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            // ASM trusts every length and index in the file.
            throw damaged(name);
        }
        if (!Descriptors.areWellFormed(node)) {
            throw damaged(name);
        }
        if (!name.equals(node.name)) {
            throw new UserError(name + ".class holds the class " + node.name + "; name the folder of its root package");
        }
        return node;
    }

    public static boolean isClassFile(ByteBuffer bytes) {
        return bytes.limit() >= MAJOR_VERSION_OFFSET + Character.BYTES && bytes.getInt(0) == CLASS_FILE_MAGIC;
    }

    private static UserError damaged(String name) {
        return new UserError(name + ".class is damaged");
    }
}
