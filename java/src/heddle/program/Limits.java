package heddle.program;

import java.io.IOException;
import java.io.InputStream;

/** How large a program's files may be. docs/java.md states these limits. */
public final class Limits {
    private static final int MEGABYTE = 1 << 20;
    /** Of a class, a source file or a manifest. */
    public static final int FILE_BYTES = 16 * MEGABYTE;
    public static final long JAR_BYTES = 2048L * MEGABYTE;
    /** Of the user's classes together. Those of the class path are read only as they are needed. */
    public static final long PROGRAM_BYTES = 256L * MEGABYTE;
    public static final int PROGRAM_CLASSES = 200_000;

    private Limits() {}

    public static void requireSize(String what, long bytes, long limit) {
        if (bytes > limit) {
            throw new UserError(what + " is larger than heddle's limit of " + limit / MEGABYTE + " MB");
        }
    }

    public static void requireClassCount(String what, int count) {
        if (count > PROGRAM_CLASSES) {
            throw new UserError(what + " has more classes than heddle's limit of " + PROGRAM_CLASSES);
        }
    }

    /** Reads and closes the stream. An archive can state a false size, so the reading is bounded too. */
    static byte[] read(String what, long statedBytes, InputStream stream) throws IOException {
        try (stream) {
            requireSize(what, statedBytes, FILE_BYTES);
            byte[] bytes = stream.readNBytes(FILE_BYTES + 1);
            requireSize(what, bytes.length, FILE_BYTES);
            return bytes;
        }
    }
}
