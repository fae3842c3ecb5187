package heddle.models;

import java.io.File;
import java.io.IOException;
import java.util.concurrent.TimeUnit;

/** What {@code java.io.File} does to the {@link Disk}. */
@ModelOf("java.io.UnixFileSystem")
class UnixFileSystemModel {
    // The attributes that File asks for.
    private static final int EXISTS = 1;
    private static final int REGULAR = 2;
    private static final int DIRECTORY = 4;
    /** File names a permission by its bit for others. These give its bit for the owner, and for all. */
    private static final int TO_OWNER = 0100;
    private static final int TO_ALL = 0111;
    private static final int TOTAL_SPACE = 0;

    /** Null if there is none. */
    private static DiskFile find(File file, boolean changes) {
        String path = file.getPath();
        return path.isEmpty() ? null : (changes ? Disk.toChange() : Disk.toLook()).find(path, true).file;
    }

    private String canonicalize0(String path) {
        return Disk.toLook().canonical(path);
    }

    private int getBooleanAttributes0(File name) {
        DiskFile file = find(name, false);
        if (file == null) {
            return 0;
        }
        return EXISTS | (file.is(DiskFile.REGULAR) ? REGULAR : 0) | (file.is(DiskFile.FOLDER) ? DIRECTORY : 0);
    }

    public boolean checkAccess(File name, int permission) {
        DiskFile file = find(name, false);
        return file != null && file.allows(permission * TO_OWNER);
    }

    public long getLastModifiedTime(File name) {
        DiskFile file = find(name, false);
        return file == null ? 0 : Math.floorDiv(file.modified, Vm.NANOS_PER_MILLI);
    }

    public long getLength(File name) {
        DiskFile file = find(name, false);
        return file == null ? 0 : UnixFileAttributesModel.shownSize(file.mode, file.size);
    }

    public String[] list(File name) {
        DiskFile file = find(name, false);
        return file != null && file.is(DiskFile.FOLDER) && file.allows(DiskFile.READ) ? file.listing() : null;
    }

    public boolean setPermission(File name, int permission, boolean enables, boolean isForOwner) {
        DiskFile file = find(name, true);
        int bits = permission * (isForOwner ? TO_OWNER : TO_ALL);
        if (file != null) {
            file.setMode(enables ? file.mode | bits : file.mode & ~bits);
        }
        return file != null;
    }

    public boolean setReadOnly(File name) {
        return setPermission(name, DiskFile.WRITE / TO_OWNER, false, false);
    }

    public boolean setLastModifiedTime(File name, long millis) {
        DiskFile file = find(name, true);
        if (file != null) {
            file.setTimes(file.accessed, TimeUnit.MILLISECONDS.toNanos(millis));
        }
        return file != null;
    }

    public boolean createFileExclusively(String path) throws IOException {
        int result = Disk.toChange().open(path, Disk.READ_WRITE | Disk.CREATE | Disk.EXCLUSIVE, Disk.FILE_PERMISSIONS);
        return result != -Errno.EXISTS && Errno.check(result) > 0;
    }

    public boolean createDirectory(File name) {
        String path = name.getPath();
        return Disk.toChange().makeFolder(path, Disk.ALL_PERMISSIONS) == 0;
    }

    private boolean delete0(File name) {
        String path = name.getPath();
        return !path.isEmpty() && Disk.toChange().remove(path, true, true) == 0;
    }

    private boolean rename0(File from, File to) {
        String oldPath = from.getPath();
        String newPath = to.getPath();
        return Disk.toChange().rename(oldPath, newPath) == 0;
    }

    public long getSpace(File name, int kind) {
        if (find(name, false) == null) {
            return 0;
        }
        Gauge.DISK.noteMeasurement();
        return kind == TOTAL_SPACE ? Gauge.DISK.totalBytes : Gauge.DISK.freeBytes();
    }

    private long getNameMax0(String folder) {
        return Disk.LONGEST_NAME;
    }
}
