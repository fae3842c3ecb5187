package heddle.natives;

import heddle.program.ClassPath;
import heddle.program.NotFollowed;
import heddle.vm.Call;
import heddle.vm.Intrinsic;
import heddle.vm.Obj;
import heddle.vm.Run;
import heddle.vm.VirtualTime;
import heddle.wire.AssumptionKind;
import heddle.wire.Gap;
import heddle.wire.GapKind;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.stream.Stream;

/** Reads this machine's files for {@code models.Disk}, and shows the user's classes as a folder. Nothing is written. */
final class FileNatives {
    // The parts of a mode, as models.DiskFile has them.
    private static final int DEVICE = 0020000;
    private static final int FOLDER = 0040000;
    private static final int REGULAR = 0100000;
    private static final int LINK = 0120000;
    private static final int READ = 0444;
    private static final int WRITE = 0200;
    private static final int EXECUTE = 0111;
    private static final int OF_OTHERS = 0077;
    /** The slot of the parameter {@code length} of {@code hostBytes}. */
    private static final int LENGTH = 3;
    private static final int MAX_VECTORS = 1024;

    /** Reads something of the file that a call names. */
    private interface Reading {
        void run(Call call, Path path) throws IOException;
    }

    private FileNatives() {}

    /** By the class's simple name and the method's. */
    static Intrinsic find(String name) {
        return switch (name) {
            case "Jvm.useFiles" -> FileNatives::useFiles;
            case "Jvm.noteSortedListing" -> call -> call.run.trace.addAssumption(AssumptionKind.LISTING_IS_SORTED);
            case "Jvm.hostStatus" -> reading(FileNatives::status);
            case "Jvm.hostLink" -> reading((call, path) -> call.give(Files.readSymbolicLink(path).toString()));
            case "Jvm.hostNames" -> reading(FileNatives::names);
            case "Jvm.hostBytes" -> reading(FileNatives::bytes);
            case "IOUtil.iovMax" -> call -> call.give(MAX_VECTORS);
            case "IOUtil.writevMax" -> call -> call.give(Integer.MAX_VALUE);
            case "IOUtil.fdVal" -> call -> call.give(call.object(0).number("fd"));
            // No call on a file blocks, so no thread has to be signalled.
            case "NativeThread.init", "NativeThread.supportPendingSignals0", "NativeThread.signal",
                    "NativeThread.signal0", "LinuxNativeDispatcher.init" -> Intrinsics.NOTHING;
            case "NativeThread.current", "NativeThread.current0" -> call -> call.give(call.run.current.id + 1);
            default -> ZipNatives.find(name);
        };
    }

    private static void useFiles(Call call) {
        call.run.trace.addAssumption(AssumptionKind.FILES_UNCHANGED);
        call.run.trace.addAssumption(AssumptionKind.SAME_SURROUNDINGS);
        call.run.trace.addAssumption(AssumptionKind.FILE_CALLS_SUCCEED);
        call.run.files.use(call.object(0), call.rawBoolean(1));
    }

    private static Intrinsic reading(Reading reading) {
        return call -> {
            try {
                reading.run(call, Path.of(call.text(0)));
            } catch (IOException | UncheckedIOException | InvalidPathException e) {
                throw NotFollowed.operation("the reading of " + call.text(0) + ", which failed,");
            }
        };
    }

    /** Null unless the path is among the user's classes. */
    private static String userFileAt(Path path) {
        Path folder = Path.of(ClassPath.USER_FOLDER);
        return path.startsWith(folder) ? folder.relativize(path).toString() : null;
    }

    private static void status(Call call, Path path) throws IOException {
        ClassPath classPath = call.run.machine.classes.classPath;
        String userFile = userFileAt(path);
        long latest = latestMillis(call);
        if (userFile == null) {
            statusOnHost(call, path);
        } else if (classPath.userFile(userFile) != null) {
            give(call, REGULAR | READ | WRITE, classPath.userFile(userFile).length, latest, latest);
        } else if (!classPath.userFolder(userFile).isEmpty()) {
            give(call, FOLDER | READ | WRITE | EXECUTE, 0, latest, latest);
        }
    }

    private static void statusOnHost(Call call, Path path) throws IOException {
        if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        BasicFileAttributes status = Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        // These describe heddle's process, or this moment.
        if ((path.startsWith("/proc") || path.startsWith("/sys")) && path.getNameCount() > 1) {
            throw NotFollowed.operation("the use of " + path);
        }
        int kind = status.isDirectory() ? FOLDER : status.isSymbolicLink() ? LINK : status.isOther() ? DEVICE : REGULAR;
        // The run counts as the owner, so the owner's permissions are what heddle itself may do.
        int granted = (Files.isReadable(path) ? READ : 0) | (Files.isWritable(path) ? WRITE : 0)
                | (Files.isExecutable(path) ? EXECUTE : 0);
        int mode = (Integer) Files.getAttribute(path, "unix:mode", LinkOption.NOFOLLOW_LINKS);
        give(call, kind | granted & ~OF_OTHERS | mode & OF_OTHERS, status.isOther() ? 0 : status.size(),
                Math.min(status.lastModifiedTime().toMillis(), latestMillis(call)),
                Math.min(status.creationTime().toMillis(), latestMillis(call)));
    }

    /** No file of the machine's is newer than the start of a run. */
    private static long latestMillis(Call call) {
        return VirtualTime.startMillis(call.run);
    }

    private static void give(Call call, long... status) {
        Obj array = call.run.allocate(call.run.machine.classes.named("[J"), status.length);
        System.arraycopy(status, 0, array.values, 0, status.length);
        call.give(array);
    }

    private static void names(Call call, Path folder) throws IOException {
        if (userFileAt(folder) != null) {
            call.giveTexts(call.run.machine.classes.classPath.userFolder(userFileAt(folder)));
            return;
        }
        try (Stream<Path> entries = Files.list(folder)) {
            call.giveTexts(entries.map(entry -> entry.getFileName().toString()).toList());
        }
    }

    private static void bytes(Call call, Path path) throws IOException {
        long position = call.concretized(1);
        int length = (int) call.concretized(LENGTH);
        if (length > Run.MAX_SLOTS) {
            throw new NotFollowed(Gap.of(GapKind.ARRAY_LENGTH_LIMIT, Run.MAX_SLOTS));
        }
        if (userFileAt(path) != null) {
            byte[] all = call.run.machine.classes.classPath.userFile(userFileAt(path));
            call.give(Arrays.copyOfRange(all, (int) position, (int) position + length));
            return;
        }
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            byte[] bytes = new byte[length];
            file.seek(position);
            file.readFully(bytes);
            call.give(bytes);
        }
    }
}
