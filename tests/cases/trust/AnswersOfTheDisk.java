// Files have the times, limits and errors that they have on Linux, for a user other than root.
// CASE: => verified
// CASE: --entry closedFolder => verified
// CASE: --entry varies => inconclusive reason:folder reason:creation reason:disk
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.util.concurrent.TimeUnit;

public class AnswersOfTheDisk {
    interface Action {
        void run() throws IOException;
    }

    static boolean failsWith(String message, Action action) {
        try {
            action.run();
            return false;
        } catch (IOException e) {
            return e.getMessage().contains(message);
        }
    }

    static FileTime timeOf(Path file, String name) throws IOException {
        return (FileTime) Files.getAttribute(file, name, LinkOption.NOFOLLOW_LINKS);
    }

    static void checkTimes(Path file, Path link) throws IOException, InterruptedException {
        FileTime accessed = FileTime.fromMillis(1_000_000);
        FileTime modified = FileTime.from(1_614_834_367_123_456_789L, TimeUnit.NANOSECONDS);
        FileTime altered = timeOf(file, "unix:ctime");
        Thread.sleep(50);
        Files.getFileAttributeView(file, BasicFileAttributeView.class).setTimes(modified, accessed, null);
        Files.getFileAttributeView(link, BasicFileAttributeView.class, LinkOption.NOFOLLOW_LINKS)
                .setTimes(accessed, accessed, null);
        assert timeOf(link, "lastModifiedTime").equals(accessed);
        assert timeOf(file, "lastAccessTime").equals(accessed);
        assert timeOf(file, "unix:ctime").compareTo(altered) > 0;
        Files.readAllBytes(file);
        assert timeOf(file, "lastAccessTime").compareTo(modified) > 0;
        assert timeOf(file, "lastModifiedTime").equals(modified);
    }

    static void checkErrors(Path folder, File file) throws IOException {
        Files.createFile(folder.resolve("k".repeat(255)));
        assert failsWith("too long", () -> Files.createFile(folder.resolve("k".repeat(256))));
        assert failsWith("not permitted", () -> Files.createLink(folder.resolve("again"), folder));
        try (RandomAccessFile readOnly = new RandomAccessFile(file, "r")) {
            assert failsWith("Bad file descriptor", () -> readOnly.write(1));
        }
        FileOutputStream log = new FileOutputStream(file);
        log.getFD().sync();
        log.close();
        assert failsWith("sync failed", () -> log.getFD().sync());
        assert failsWith("Stream Closed", () -> log.write(1));
    }

    static void closedFolder() throws IOException {
        File folder = Files.createTempDirectory("closed").toFile();
        File file = new File(folder, "file");
        assert file.createNewFile();
        assert folder.setReadable(false) && folder.list() == null && file.exists();
        assert folder.setExecutable(false) && !file.exists();
    }

    static void varies() throws IOException, InterruptedException {
        Path file = Files.createTempFile("varies", null);
        FileTime created = timeOf(file, "creationTime");
        Thread.sleep(50);
        Files.writeString(file, "text");
        assert timeOf(file, "creationTime").compareTo(created) >= 0;
        assert file.getParent().toFile().length() >= 0;
        assert file.toFile().getUsableSpace() > 0;
    }

    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory("answers");
        Path file = Files.writeString(folder.resolve("file"), "text");
        Path link = Files.createSymbolicLink(folder.resolve("link"), file.getFileName());
        assert Files.getAttribute(link, "size", LinkOption.NOFOLLOW_LINKS).equals(4L);
        assert Files.getPosixFilePermissions(Path.of("/dev/null")).contains(PosixFilePermission.OTHERS_WRITE);
        checkTimes(file, link);
        checkErrors(folder, file.toFile());
    }
}
