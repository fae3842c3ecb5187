package heddle.models;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;

/** A descriptor of the {@link Disk}, and what the streams of {@code java.io} do with one. */
@ModelOf("java.io.FileDescriptor")
final class FileDescriptorModel {
    private static final int STANDARD_INPUT = 0;

    int fd;
    boolean append;

    private static long getHandle(int descriptor) {
        return -1;
    }

    private static boolean getAppend(int descriptor) {
        return false;
    }

    /** Nothing outlasts the run anyway. */
    public void sync() throws SyncFailedException {
        if (fd < 0) {
            throw new SyncFailedException("sync failed");
        }
    }

    private void close0() {
        int closed = fd;
        fd = -1;
        Disk.toChange().close(closed);
    }

    void open(String path, int flags) throws FileNotFoundException {
        Disk disk = Disk.toChange();
        DiskFile file = disk.find(path, true).file;
        int result = file != null && file.is(DiskFile.FOLDER) ? -Errno.IS_DIRECTORY
                : disk.open(path, flags, Disk.FILE_PERMISSIONS);
        if (result < 0) {
            throw new FileNotFoundException(path + " (" + Errno.describe(-result) + ")");
        }
        fd = result;
        append = (flags & Disk.APPEND) != 0;
    }

    Disk.Opened toLook() throws IOException {
        int descriptor = fd;
        return Disk.toLook().opened(descriptor);
    }

    Disk.Opened toChange() throws IOException {
        int descriptor = fd;
        return Disk.toChange().opened(descriptor);
    }

    byte[] read(long position, int count) throws IOException {
        int descriptor = fd;
        if (descriptor == STANDARD_INPUT) {
            Vm.cutAtStandardInput();
        }
        return Disk.toChange().read(descriptor, position, count);
    }

    int read() throws IOException {
        byte[] bytes = read(Disk.AT_CURSOR, 1);
        return bytes.length == 0 ? -1 : Byte.toUnsignedInt(bytes[0]);
    }

    int read(byte[] buffer, int start, int length) throws IOException {
        Objects.checkFromIndexSize(start, length, buffer.length);
        byte[] bytes = read(Disk.AT_CURSOR, length);
        System.arraycopy(bytes, 0, buffer, start, bytes.length);
        return bytes.length == 0 && length > 0 ? -1 : bytes.length;
    }

    long transferTo(FileDescriptorModel target, long position, long count) throws IOException {
        byte[] bytes = read(position, (int) count);
        target.write(Disk.AT_CURSOR, bytes);
        return bytes.length;
    }

    /** No other thread has the bytes. */
    void write(long position, byte[] bytes) throws IOException {
        int descriptor = fd;
        if (descriptor > STANDARD_INPUT && descriptor < Disk.FIRST_DESCRIPTOR) {
            Vm.print(new String(bytes, StandardCharsets.UTF_8));
        } else {
            Disk.toChange().write(descriptor, position, bytes);
        }
    }

    void write(byte[] buffer, int start, int length) throws IOException {
        Objects.checkFromIndexSize(start, length, buffer.length);
        write(Disk.AT_CURSOR, Arrays.copyOfRange(buffer, start, start + length));
    }
}
