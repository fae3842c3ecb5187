package heddle.models;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/** What {@code java.nio.file} does to the {@link Disk}. */
@ModelOf("sun.nio.fs.UnixNativeDispatcher")
final class UnixNativeDispatcherModel {
    @ModelOf("sun.nio.fs.UnixPath")
    static final class Name {
        native byte[] getByteArrayForSysCalls();
    }

    @ModelOf("sun.nio.fs.UnixException")
    @SuppressWarnings("serial")
    static final class Failure extends Exception {
        Failure(int errno) {}
    }

    private static final long NANOS_PER_SECOND = 1_000_000_000;
    // The JDK's bits for the calls that a system has.
    private static final int HAS_FUTIMENS = 1 << 3;
    private static final int HAS_LUTIMES = 1 << 4;
    /** Turns the mode of {@code access} into the owner's permissions. */
    private static final int TO_OWNER = 0100;

    private UnixNativeDispatcherModel() {}

    /** None of the calls that take a folder's descriptor, so the JDK does without them. */
    private static int init() {
        return HAS_FUTIMENS | HAS_LUTIMES;
    }

    private static String textOf(Name name) {
        return new String(name.getByteArrayForSysCalls(), StandardCharsets.UTF_8);
    }

    private static byte[] bytesOf(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static int check(int result) throws Failure {
        if (result < 0) {
            throw new Failure(-result);
        }
        return result;
    }

    private static Disk.Place find(Name name, boolean follows, boolean changes) {
        String path = textOf(name);
        return (changes ? Disk.toChange() : Disk.toLook()).find(path, follows);
    }

    private static DiskFile fileAt(Disk.Place place) throws Failure {
        check(place.failure());
        return place.file;
    }

    private static DiskFile fileAt(int descriptor, boolean changes) throws Failure {
        try {
            return (changes ? Disk.toChange() : Disk.toLook()).opened(descriptor).file;
        } catch (IOException e) {
            throw new Failure(Errno.BAD_DESCRIPTOR);
        }
    }

    static byte[] strerror(int errno) {
        return bytesOf(Errno.describe(errno));
    }

    static byte[] getcwd() {
        return bytesOf(Vm.hostProperty("user.dir"));
    }

    static byte[] getpwuid(int user) {
        return bytesOf(Vm.hostProperty("user.name"));
    }

    static byte[] getgrgid(int group) {
        return getpwuid(group);
    }

    static int open(Name name, int flags, int permissions) throws Failure {
        String path = textOf(name);
        return check(Disk.toChange().open(path, flags, permissions));
    }

    private static void close0(int descriptor) {
        Disk.toChange().close(descriptor);
    }

    static void mkdir(Name name, int permissions) throws Failure {
        String path = textOf(name);
        check(Disk.toChange().makeFolder(path, permissions));
    }

    static void rmdir(Name name) throws Failure {
        String path = textOf(name);
        check(Disk.toChange().remove(path, false, true));
    }

    static void unlink(Name name) throws Failure {
        String path = textOf(name);
        check(Disk.toChange().remove(path, true, false));
    }

    static void rename(Name from, Name to) throws Failure {
        String oldPath = textOf(from);
        String newPath = textOf(to);
        check(Disk.toChange().rename(oldPath, newPath));
    }

    static void link(Name existing, Name added) throws Failure {
        String oldPath = textOf(existing);
        String newPath = textOf(added);
        check(Disk.toChange().addName(oldPath, newPath));
    }

    static void symlink(byte[] target, Name name) throws Failure {
        String text = new String(target, StandardCharsets.UTF_8);
        String path = textOf(name);
        check(Disk.toChange().makeLink(text, path));
    }

    static byte[] readlink(Name name) throws Failure {
        DiskFile file = fileAt(find(name, false, false));
        check(file.is(DiskFile.LINK) ? 0 : -Errno.INVALID);
        return bytesOf(file.target);
    }

    static byte[] realpath(Name name) throws Failure {
        Disk.Place place = find(name, true, false);
        check(place.failure());
        return bytesOf(place.realPath);
    }

    private static void describe(DiskFile file, UnixFileAttributesModel status) {
        status.st_mode = file.mode;
        status.st_ino = file.number;
        status.st_nlink = file.links;
        status.st_size = file.size;
        status.createdNanos = file.created;
        status.st_atime_sec = Math.floorDiv(file.accessed, NANOS_PER_SECOND);
        status.st_atime_nsec = Math.floorMod(file.accessed, NANOS_PER_SECOND);
        status.st_mtime_sec = Math.floorDiv(file.modified, NANOS_PER_SECOND);
        status.st_mtime_nsec = Math.floorMod(file.modified, NANOS_PER_SECOND);
        status.st_ctime_sec = Math.floorDiv(file.altered, NANOS_PER_SECOND);
        status.st_ctime_nsec = Math.floorMod(file.altered, NANOS_PER_SECOND);
    }

    static void stat(Name name, UnixFileAttributesModel status) throws Failure {
        describe(fileAt(find(name, true, false)), status);
    }

    static int stat2(Name name, UnixFileAttributesModel status) {
        Disk.Place place = find(name, true, false);
        if (place.file != null) {
            describe(place.file, status);
        }
        return -place.failure();
    }

    /** Gives the mode, or zero. */
    static int stat(Name name) {
        DiskFile file = find(name, true, false).file;
        return file == null ? 0 : file.mode;
    }

    static void lstat(Name name, UnixFileAttributesModel status) throws Failure {
        describe(fileAt(find(name, false, false)), status);
    }

    static void fstat(int descriptor, UnixFileAttributesModel status) throws Failure {
        describe(fileAt(descriptor, false), status);
    }

    static boolean exists(Name name) {
        return stat(name) != 0;
    }

    static void access(Name name, int mode) throws Failure {
        check(tryAccess(name, mode));
    }

    static int tryAccess(Name name, int mode) {
        Disk.Place place = find(name, true, false);
        return place.failure() != 0 || place.file.allows(mode * TO_OWNER) ? place.failure() : -Errno.ACCESS;
    }

    private static void setPermissions(DiskFile file, int permissions) {
        file.setMode(file.mode & DiskFile.KIND | permissions & ~DiskFile.KIND);
    }

    static void chmod(Name name, int permissions) throws Failure {
        setPermissions(fileAt(find(name, true, true)), permissions);
    }

    static void fchmod(int descriptor, int permissions) throws Failure {
        setPermissions(fileAt(descriptor, true), permissions);
    }

    private static void setTimes(DiskFile file, long accessedMicros, long modifiedMicros) {
        file.setTimes(TimeUnit.MICROSECONDS.toNanos(accessedMicros), TimeUnit.MICROSECONDS.toNanos(modifiedMicros));
    }

    static void utimes(Name name, long accessedMicros, long modifiedMicros) throws Failure {
        setTimes(fileAt(find(name, true, true)), accessedMicros, modifiedMicros);
    }

    static void lutimes(Name name, long accessedMicros, long modifiedMicros) throws Failure {
        setTimes(fileAt(find(name, false, true)), accessedMicros, modifiedMicros);
    }

    static void futimens(int descriptor, long accessedNanos, long modifiedNanos) throws Failure {
        fileAt(descriptor, true).setTimes(accessedNanos, modifiedNanos);
    }

    /** A listing is made as the folder is opened, and lies outside the heap: a cursor, then names that end in zeros. */
    static long opendir(Name name) throws Failure {
        DiskFile file = fileAt(find(name, true, false));
        check(file.is(DiskFile.FOLDER) ? 0 : -Errno.NOT_DIRECTORY);
        check(file.allows(DiskFile.READ) ? 0 : -Errno.ACCESS);
        StringBuilder listing = new StringBuilder("\0".repeat(Integer.BYTES));
        for (String entry : file.listing()) {
            listing.append(entry).append('\0');
        }
        return NativeBlocks.add(bytesOf(listing.toString()));
    }

    static byte[] readdir(long listing) {
        byte[] bytes = NativeBlocks.around(listing);
        int start = Integer.BYTES + (int) RawMemory.get(null, listing, Integer.BYTES);
        if (start == bytes.length) {
            return null;
        }
        int end = start;
        while (bytes[end] != 0) {
            end++;
        }
        RawMemory.put(null, listing, Integer.BYTES, end + 1 - Integer.BYTES);
        return Arrays.copyOfRange(bytes, start, end);
    }

    static void closedir(long listing) {
        // No memory outside the heap is reused.
    }
}
