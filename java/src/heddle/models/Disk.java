package heddle.models;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The files as a run sees them: those of this machine, with the run's own changes, which never reach the machine. The
 * methods are those of Linux, and give a negated {@link Errno} if they fail.
 *
 * <p>A caller takes one step, with {@link #toLook} or {@link #toChange}, and then calls one method. That call is hidden as
 * those of the JDK's caches are, and so is atomic.
 */
final class Disk {
    // The flags of open.
    static final int READ_ONLY = 0;
    static final int WRITE_ONLY = 1;
    static final int READ_WRITE = 2;
    static final int CREATE = 0100;
    static final int EXCLUSIVE = 0200;
    static final int TRUNCATE = 01000;
    static final int APPEND = 02000;
    static final int NO_FOLLOW = 0400000;
    static final int ALL_PERMISSIONS = 0777;
    static final int FILE_PERMISSIONS = 0666;
    /** In place of a position: the descriptor's own, which then moves on. */
    static final long AT_CURSOR = -1;
    /** The descriptors below this one are the standard streams. */
    static final int FIRST_DESCRIPTOR = 3;

    /** In bytes. */
    static final int LONGEST_NAME = 255;

    /** An open file. */
    static final class Opened {
        DiskFile file;
        int flags;
        long cursor;
    }

    /** Where a path leads. Without an error, only the last name may be missing. */
    static final class Place {
        DiskFile folder;
        String name;
        DiskFile file;
        String realPath;
        int error;

        /** Zero if there is a file. */
        int failure() {
            return error != 0 || file != null ? -error : -Errno.NO_ENTRY;
        }
    }

    private static final int ACCESS_MODE = 3;
    private static final int UMASK = 022;
    private static final int MAX_LINKS = 40;
    private static final int LONGEST_PATH = 4095;
    private static final int MAX_BYTES_OF_CHAR = 3;
    private static final Disk ONLY = new Disk();

    private final DiskFile root = DiskFile.ofHost("/");
    private final String workingFolder = Vm.hostProperty("user.dir");
    private final List<Opened> opened = new ArrayList<>();
    private long filesMade;

    private Disk() {}

    static Disk toLook() {
        Jvm.useFiles(ONLY, false);
        return ONLY;
    }

    static Disk toChange() {
        Jvm.useFiles(ONLY, true);
        return ONLY;
    }

    Place find(String path, boolean followsLast) {
        Place place = new Place();
        place.error = exceeds(path, LONGEST_PATH) ? Errno.NAME_TOO_LONG : 0;
        List<DiskFile> files = new ArrayList<>(List.of(root));
        List<String> names = new ArrayList<>();
        List<String> ahead = new ArrayList<>(List.of((path.startsWith("/") ? path : workingFolder + "/" + path).split("/")));
        for (int links = 0; !ahead.isEmpty() && place.error == 0;) {
            String name = ahead.remove(0);
            DiskFile folder = files.get(files.size() - 1);
            if (folder == null || !folder.is(DiskFile.FOLDER)) {
                place.error = folder == null ? Errno.NO_ENTRY : Errno.NOT_DIRECTORY;
            } else if (!folder.allows(DiskFile.EXECUTE)) {
                place.error = Errno.ACCESS;
            } else if (exceeds(name, LONGEST_NAME)) {
                place.error = Errno.NAME_TOO_LONG;
            } else if (name.equals("..")) {
                shorten(files, names, Math.max(names.size() - 1, 0));
            } else if (!name.isEmpty() && !name.equals(".")) {
                DiskFile file = folder.entry(name);
                if (file != null && file.is(DiskFile.LINK) && (followsLast || !ahead.isEmpty())) {
                    links++;
                    place.error = links > MAX_LINKS ? Errno.LOOP : 0;
                    shorten(files, names, file.target.startsWith("/") ? 0 : names.size());
                    ahead.addAll(0, List.of(file.target.split("/")));
                } else {
                    files.add(file);
                    names.add(name);
                }
            }
        }
        if (place.error == 0) {
            place.file = files.get(names.size());
            place.folder = files.get(Math.max(names.size() - 1, 0));
            place.name = names.isEmpty() ? "." : names.get(names.size() - 1);
            place.realPath = "/".concat(String.join("/", names));
        }
        return place;
    }

    private static boolean exceeds(String text, int bytes) {
        return text.length() * MAX_BYTES_OF_CHAR > bytes && text.getBytes(StandardCharsets.UTF_8).length > bytes;
    }

    private static void shorten(List<DiskFile> files, List<String> names, int depth) {
        files.subList(depth + 1, files.size()).clear();
        names.subList(depth, names.size()).clear();
    }

    /** The path without links, as far as it exists. */
    String canonical(String path) {
        Place place = find(path, true);
        int last = path.lastIndexOf('/');
        if (place.error == 0 || last <= 0) {
            return place.error == 0 ? place.realPath : path;
        }
        return Path.of(canonical(path.substring(0, last)), path.substring(last + 1)).normalize().toString();
    }

    private int add(Place place, DiskFile file) {
        if (place.error != 0 || place.file != null) {
            return place.error != 0 ? -place.error : -Errno.EXISTS;
        }
        if (!place.folder.allows(DiskFile.WRITE)) {
            return -Errno.ACCESS;
        }
        place.folder.setEntry(place.name, file);
        place.file = file;
        return 0;
    }

    private DiskFile newFile(int kind, int permissions) {
        filesMade++;
        return new DiskFile(kind | permissions & ~UMASK, filesMade);
    }

    int makeFolder(String path, int permissions) {
        return add(find(path, false), newFile(DiskFile.FOLDER, permissions));
    }

    int makeLink(String target, String path) {
        DiskFile link = newFile(DiskFile.LINK, ALL_PERMISSIONS);
        link.mode |= ALL_PERMISSIONS;
        link.target = target;
        link.size = target.getBytes(StandardCharsets.UTF_8).length;
        return add(find(path, false), link);
    }

    int addName(String existing, String path) {
        Place old = find(existing, false);
        if (old.file != null && old.file.is(DiskFile.FOLDER)) {
            return -Errno.NOT_PERMITTED;
        }
        int result = old.failure() != 0 ? old.failure() : add(find(path, false), old.file);
        if (result == 0) {
            old.file.links++;
            old.file.noteAlteration();
        }
        return result;
    }

    int remove(String path, boolean mayBeFile, boolean mayBeFolder) {
        Place place = find(path, false);
        int result = place.failure() != 0 ? place.failure() : checkRemoval(place, mayBeFile, mayBeFolder);
        if (result == 0) {
            place.file.links--;
            place.file.noteAlteration();
            place.folder.setEntry(place.name, null);
        }
        return result;
    }

    private static int checkRemoval(Place place, boolean mayBeFile, boolean mayBeFolder) {
        if (!place.folder.allows(DiskFile.WRITE) || place.folder == place.file) {
            return -Errno.ACCESS;
        }
        if (!place.file.is(DiskFile.FOLDER)) {
            return mayBeFile ? 0 : -Errno.NOT_DIRECTORY;
        }
        if (!mayBeFolder) {
            return -Errno.IS_DIRECTORY;
        }
        return place.file.names().length == 0 ? 0 : -Errno.NOT_EMPTY;
    }

    int rename(String oldPath, String newPath) {
        Place from = find(oldPath, false);
        Place to = find(newPath, false);
        if (from.failure() != 0 || to.error != 0 || from.file == to.file) {
            return from.failure() != 0 ? from.failure() : -to.error;
        }
        if (to.realPath.startsWith(from.realPath.concat("/"))) {
            return -Errno.INVALID;
        }
        if (!from.folder.allows(DiskFile.WRITE) || !to.folder.allows(DiskFile.WRITE)) {
            return -Errno.ACCESS;
        }
        boolean isFolder = from.file.is(DiskFile.FOLDER);
        int result = to.file == null ? 0 : remove(newPath, !isFolder, isFolder);
        if (result == 0) {
            from.folder.setEntry(from.name, null);
            to.folder.setEntry(to.name, from.file);
            from.file.noteAlteration();
        }
        return result;
    }

    /** Gives a descriptor. */
    int open(String path, int flags, int permissions) {
        boolean isExclusive = (flags & (CREATE | EXCLUSIVE)) == (CREATE | EXCLUSIVE);
        Place place = find(path, (flags & NO_FOLLOW) == 0 && !isExclusive);
        boolean creates = isExclusive || (flags & CREATE) != 0 && place.file == null;
        int result = creates ? add(place, newFile(DiskFile.REGULAR, permissions)) : checkOpening(place, flags & ACCESS_MODE);
        if (result != 0) {
            return result;
        }
        if ((flags & TRUNCATE) != 0) {
            place.file.resize(0);
        }
        Opened file = new Opened();
        file.file = place.file;
        file.flags = flags;
        opened.add(file);
        return FIRST_DESCRIPTOR + opened.size() - 1;
    }

    private static int checkOpening(Place place, int accessMode) {
        if (place.failure() != 0 || place.file.is(DiskFile.LINK)) {
            return place.failure() != 0 ? place.failure() : -Errno.LOOP;
        }
        if (place.file.is(DiskFile.FOLDER) && accessMode != READ_ONLY) {
            return -Errno.IS_DIRECTORY;
        }
        int needed = (accessMode != WRITE_ONLY ? DiskFile.READ : 0) | (accessMode != READ_ONLY ? DiskFile.WRITE : 0);
        return place.file.allows(needed) ? 0 : -Errno.ACCESS;
    }

    void close(int descriptor) {
        if (descriptor >= FIRST_DESCRIPTOR) {
            opened.set(descriptor - FIRST_DESCRIPTOR, null);
        } else if (descriptor >= 0) {
            Vm.cutAtOperation("the closing of a standard stream");
        }
    }

    Opened opened(int descriptor) throws IOException {
        if (descriptor >= 0 && descriptor < FIRST_DESCRIPTOR) {
            Vm.cutAtOperation("the use of a standard stream as a file");
        }
        Opened file = descriptor < 0 ? null : opened.get(descriptor - FIRST_DESCRIPTOR);
        if (file == null) {
            throw new IOException("Stream Closed");
        }
        return file;
    }

    byte[] read(int descriptor, long position, int count) throws IOException {
        Opened file = opened(descriptor);
        Errno.check(file.file.is(DiskFile.FOLDER) ? -Errno.IS_DIRECTORY : 0);
        Errno.check((file.flags & ACCESS_MODE) == WRITE_ONLY ? -Errno.BAD_DESCRIPTOR : 0);
        byte[] bytes = file.file.read(position == AT_CURSOR ? file.cursor : position, count);
        file.file.noteAccess();
        file.cursor += position == AT_CURSOR ? bytes.length : 0;
        return bytes;
    }

    void write(int descriptor, long position, byte[] bytes) throws IOException {
        Opened file = opened(descriptor);
        Errno.check((file.flags & ACCESS_MODE) == READ_ONLY ? -Errno.BAD_DESCRIPTOR : 0);
        long start = position == AT_CURSOR ? file.cursor : position;
        if ((file.flags & APPEND) != 0) {
            start = file.file.size;
        }
        file.file.write(start, bytes);
        if (position == AT_CURSOR) {
            file.cursor = start + bytes.length;
        }
    }
}
