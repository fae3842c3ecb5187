package heddle.models;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** A file, folder or link of the {@link Disk}. One of this machine's is read from there until the run changes it. */
final class DiskFile {
    // The kinds of file, and the owner's permissions, in a mode.
    static final int KIND = 0170000;
    static final int DEVICE = 0020000;
    static final int FOLDER = 0040000;
    static final int REGULAR = 0100000;
    static final int LINK = 0120000;
    static final int READ = 0400;
    static final int WRITE = 0200;
    static final int EXECUTE = 0100;
    /** As on ext4. */
    private static final int FOLDER_BYTES = 4096;
    /** In a status from {@link Jvm#hostStatus}. */
    private static final int CREATED = 3;

    final long number;
    int mode;
    long size;
    // In nanoseconds since 1970. Any change alters a file, even one to its mode, times or names.
    final long created;
    long accessed;
    long modified;
    long altered;
    int links = 1;
    /** What a link points to. */
    String target;

    /** Null if the run has made the file, or has its own copy of the contents. */
    private String hostPath;
    private byte[] contents = {};
    /** The names of a folder that have been looked up. Null stands for one that it does not have. */
    private final Map<String, DiskFile> entries = new HashMap<>();

    DiskFile(int mode, long serial) {
        this.mode = mode;
        number = serial;
        size = is(FOLDER) ? FOLDER_BYTES : 0;
        touch();
        created = modified;
        accessed = modified;
    }

    private DiskFile(String path, long[] status) {
        number = Long.MIN_VALUE | Integer.toUnsignedLong(path.hashCode());
        hostPath = path;
        mode = (int) status[0];
        size = status[1];
        modified = status[2] * Vm.NANOS_PER_MILLI;
        created = status[CREATED] * Vm.NANOS_PER_MILLI;
        accessed = modified;
        altered = modified;
        target = is(LINK) ? Jvm.hostLink(path) : null;
    }

    /** Null if this machine has no such file. */
    static DiskFile ofHost(String path) {
        long[] status = Jvm.hostStatus(path);
        return status == null ? null : new DiskFile(path, status);
    }

    boolean is(int kind) {
        return (mode & KIND) == kind;
    }

    boolean allows(int permissions) {
        return (mode & permissions) == permissions;
    }

    void setMode(int wanted) {
        mode = wanted;
        noteAlteration();
    }

    void setTimes(long accessedNanos, long modifiedNanos) {
        accessed = accessedNanos;
        modified = modifiedNanos;
        noteAlteration();
    }

    /** The kernel's clock for files is coarse too. */
    private static long now() {
        return (Vm.startMillis() + Vm.now() / Vm.NANOS_PER_MILLI) * Vm.NANOS_PER_MILLI;
    }

    /** As under Linux's default, {@code relatime}, only the first read after a change counts. */
    void noteAccess() {
        if (accessed <= Math.max(modified, altered)) {
            accessed = now();
        }
    }

    void noteAlteration() {
        altered = now();
    }

    private void touch() {
        noteAlteration();
        modified = altered;
    }

    /** Null if the folder has no such name. */
    DiskFile entry(String name) {
        if (hostPath != null && !entries.containsKey(name)) {
            entries.put(name, ofHost(hostPath.equals("/") ? "/" + name : hostPath + "/" + name));
        }
        return entries.get(name);
    }

    /** Null removes the name. */
    void setEntry(String name, DiskFile file) {
        entries.put(name, file);
        touch();
    }

    /** The names, for a caller that sees their order. */
    String[] listing() {
        String[] names = names();
        if (names.length > 1) {
            Jvm.noteSortedListing();
        }
        return names;
    }

    String[] names() {
        Set<String> names = new TreeSet<>(hostPath == null ? List.of() : List.of(Jvm.hostNames(hostPath)));
        for (Map.Entry<String, DiskFile> entry : entries.entrySet()) {
            if (entry.getValue() == null) {
                names.remove(entry.getKey());
            } else {
                names.add(entry.getKey());
            }
        }
        return names.toArray(new String[0]);
    }

    private void requireData() {
        if (is(DEVICE) && !hostPath.equals("/dev/null")) {
            Vm.cutAtOperation("the use of ".concat(hostPath));
        }
    }

    /** Fewer bytes at the end of the file. */
    byte[] read(long position, int count) {
        requireData();
        int length = (int) Math.max(0, Math.min(count, size - position));
        if (length == 0) {
            return new byte[0];
        }
        return hostPath != null ? Jvm.hostBytes(hostPath, position, length)
                : Arrays.copyOfRange(contents, (int) position, (int) position + length);
    }

    void write(long position, byte[] bytes) {
        requireData();
        if (!is(DEVICE) && bytes.length > 0) {
            resize(Math.max(size, position + bytes.length));
            System.arraycopy(bytes, 0, contents, (int) position, bytes.length);
        }
    }

    void resize(long wanted) {
        if (is(DEVICE)) {
            return;
        }
        int length = (int) Math.min(wanted, Integer.MAX_VALUE);
        if (hostPath != null || length < size) {
            contents = read(0, length);
            hostPath = null;
        }
        if (length > contents.length) {
            contents = Arrays.copyOf(contents, Math.max(length, 2 * contents.length));
        }
        size = length;
        touch();
    }
}
