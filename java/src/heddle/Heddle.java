package heddle;

/**
 * What a program says to heddle. On an ordinary JVM it still runs, with each input at its first value.
 */
public final class Heddle {
    private Heddle() {}

    public static boolean inputBoolean() {
        return false;
    }

    public static byte inputByte() {
        return 0;
    }

    public static char inputChar() {
        return 0;
    }

    public static short inputShort() {
        return 0;
    }

    public static int inputInt() {
        return 0;
    }

    public static long inputLong() {
        return 0;
    }

    public static float inputFloat() {
        return 0;
    }

    public static double inputDouble() {
        return 0;
    }

    /** Null, an earlier input object, or a new object of this type or a subtype whose fields are inputs. */
    public static <T> T inputObject(Class<T> type) {
        return null;
    }

    /** An input from {@code low} to {@code high}, both included. */
    public static int range(int low, int high) {
        return low <= 0 && 0 <= high ? 0 : low;
    }

    /** Drops the run unless the condition holds. An ordinary JVM exits with status 0. */
    public static void assume(boolean condition) {
        if (!condition) {
            System.exit(0);
        }
    }
}
