package heddle.natives;

import heddle.program.NotFollowed;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** This machine's name and address, as far as they can be known without the network. */
final class LocalHost {
    private static final String IPV4 = "\\d{1,3}([.]\\d{1,3}){3}";

    private LocalHost() {}

    static String name() {
        return read("/proc/sys/kernel/hostname").strip();
    }

    /** In dotted form. Null if only a resolver could tell. */
    static String address() {
        String name = name();
        for (String line : read("/etc/hosts").split("\n")) {
            String[] words = line.replaceFirst("#.*", "").strip().split("\\s+");
            if (words[0].matches(IPV4) && Arrays.stream(words).skip(1).anyMatch(name::equalsIgnoreCase)) {
                return words[0];
            }
        }
        return null;
    }

    private static String read(String path) {
        try {
            return Files.readString(Path.of(path), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw NotFollowed.operation("the look-up of this machine's name without " + path);
        }
    }
}
