package heddle.models;

import java.nio.file.attribute.FileTime;
import java.util.concurrent.TimeUnit;

/** The status of a file. The answers that differ between file systems are gaps. */
@ModelOf("sun.nio.fs.UnixFileAttributes")
class UnixFileAttributesModel {
    // The JDK's own.
    int st_mode;
    long st_ino;
    int st_nlink;
    long st_size;
    long st_atime_sec;
    long st_atime_nsec;
    long st_mtime_sec;
    long st_mtime_nsec;
    long st_ctime_sec;
    long st_ctime_nsec;

    long createdNanos;

    public native FileTime lastModifiedTime();

    static long shownSize(int mode, long size) {
        if ((mode & DiskFile.KIND) == DiskFile.FOLDER) {
            Vm.noteOperation("the size of a folder");
        }
        return size;
    }

    public long size() {
        return shownSize(st_mode, st_size);
    }

    /** Where the file system or the JDK does not know this time, it is that of the last write. */
    public FileTime creationTime() {
        FileTime created = FileTime.from(createdNanos, TimeUnit.NANOSECONDS);
        if (!created.equals(lastModifiedTime())) {
            Vm.noteOperation("the time of creation of a file that has changed since");
        }
        return created;
    }
}
