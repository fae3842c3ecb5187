package heddle.models;

import java.io.IOException;

/** Linux's numbers for what can go wrong with a file. {@link Disk} gives them negated. */
final class Errno {
    static final int NOT_PERMITTED = 1;
    static final int NO_ENTRY = 2;
    static final int BAD_DESCRIPTOR = 9;
    static final int ACCESS = 13;
    static final int EXISTS = 17;
    static final int NOT_DIRECTORY = 20;
    static final int IS_DIRECTORY = 21;
    static final int INVALID = 22;
    static final int NAME_TOO_LONG = 36;
    static final int NOT_EMPTY = 39;
    static final int LOOP = 40;

    private Errno() {}

    static String describe(int errno) {
        return switch (errno) {
            case NOT_PERMITTED -> "Operation not permitted";
            case NO_ENTRY -> "No such file or directory";
            case BAD_DESCRIPTOR -> "Bad file descriptor";
            case ACCESS -> "Permission denied";
            case EXISTS -> "File exists";
            case NOT_DIRECTORY -> "Not a directory";
            case IS_DIRECTORY -> "Is a directory";
            case NAME_TOO_LONG -> "File name too long";
            case NOT_EMPTY -> "Directory not empty";
            case LOOP -> "Too many levels of symbolic links";
            default -> "Invalid argument";
        };
    }

    static long check(long result) throws IOException {
        if (result < 0) {
            throw new IOException(describe((int) -result));
        }
        return result;
    }
}
