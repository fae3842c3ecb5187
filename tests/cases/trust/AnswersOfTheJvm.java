// The models of Thread, Class, System and the field updaters answer as a JVM does.
// CASE: => verified assuming:environment
// CASE: --entry classPath => inconclusive reason:property
// CASE: --entry measuresHeap => inconclusive reason:heap
// CASE: --entry seedsFromHeap => bug:assertion
// CASE: --entry daemonGroup => inconclusive reason:group
// CASE: --entry removesHook => inconclusive reason:hook
// CASE: --entry listsOwnFolder => verified assuming:lists
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.PrintStream;
import java.security.SecureRandom;
import java.util.Map;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

public class AnswersOfTheJvm {
    static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1;

        boolean wasPrinted;

        Refusal(boolean hasTrace) {
            super("refused", null, true, hasTrace);
        }

        @Override
        public void printStackTrace(PrintStream stream) {
            wasPrinted = true;
        }

        static Refusal traced() {
            return new Refusal(true);
        }
    }

    int plain;

    static void measuresHeap() {
        long before = Runtime.getRuntime().freeMemory();
        byte[] cache = new byte[1 << 22];
        assert Runtime.getRuntime().freeMemory() != before : cache;
    }

    static void seedsFromHeap() {
        Runtime runtime = Runtime.getRuntime();
        int drawn = new java.util.Random(runtime.freeMemory()).nextInt(2);
        System.out.println("used: " + (runtime.totalMemory() - runtime.freeMemory()) / 1024 + " KB");
        System.out.printf("free: %.1f MB%n", runtime.freeMemory() / 1e6);
        assert drawn > 1;
    }

    static void listsOwnFolder() throws IOException {
        File folder = new File("segments");
        assert folder.mkdir() && new File(folder, "a").createNewFile() && new File(folder, "b").createNewFile();
        assert folder.list()[0].equals("a");
    }

    static String innermostMethod(Throwable exception) {
        return exception.getStackTrace()[0].getMethodName();
    }

    static void checkTraces() throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(Refusal.traced());
        }
        Throwable copy = (Throwable) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        assert innermostMethod(copy).equals("traced");
        assert innermostMethod(copy.fillInStackTrace()).equals("checkTraces");
        assert innermostMethod(new NullPointerException()).equals("checkTraces");

        Throwable untraced = new Refusal(false);
        untraced.setStackTrace(copy.getStackTrace());
        assert untraced.fillInStackTrace().getStackTrace().length == 0;
        untraced.printStackTrace();
        assert ((Refusal) untraced).wasPrinted;
    }

    static void checkGroups() {
        assert Thread.currentThread().getThreadGroup().getParent().getName().equals("system");
        ThreadGroup background = new ThreadGroup("background");
        background.setMaxPriority(3);
        Thread worker = new Thread(new ThreadGroup(background, "inner"), "worker");
        assert worker.getPriority() == 3;
        worker.setPriority(Thread.MAX_PRIORITY);
        assert worker.getPriority() == 3;
        assert background.toString().equals("java.lang.ThreadGroup[name=background,maxpri=3]");
    }

    @SuppressWarnings("removal")
    static void daemonGroup() {
        new ThreadGroup("passing").setDaemon(true);
    }

    static void removesHook() {
        Thread hook = new Thread();
        Runtime.getRuntime().addShutdownHook(hook);
        assert Runtime.getRuntime().removeShutdownHook(hook);
        assert !Runtime.getRuntime().removeShutdownHook(hook);
    }

    static void checkFrames() {
        try {
            Integer.parseInt("x");
        } catch (NumberFormatException e) {
            StackTraceElement inner = e.getStackTrace()[0];
            assert inner.getModuleName().equals("java.base") && inner.getClassLoaderName() == null;
            assert inner.toString().startsWith("java.base/java.lang.NumberFormatException.");
            assert inner.getFileName().equals("NumberFormatException.java") && inner.getLineNumber() > 0;
        }
        StackTraceElement own = new Throwable().getStackTrace()[0];
        assert own.getModuleName() == null && own.getClassLoaderName().equals("app");
        assert own.toString().startsWith("AnswersOfTheJvm.checkFrames(");
    }

    static void checkSettings() {
        System.setProperty("mode", "test");
        System.setProperties(null);
        assert System.getProperty("mode") == null && System.getProperty("os.name") != null;
        assert !Runtime.getRuntime().removeShutdownHook(new Thread());
        assert new SecureRandom().getAlgorithm().equals("NativePRNG");
    }

    @SuppressWarnings("removal")
    static void checkQuietDeath() throws InterruptedException {
        Thread stopped = new Thread(() -> {
            if (Runtime.version().feature() == 17) {
                throw new ThreadDeath();
            }
        });
        stopped.start();
        stopped.join();
    }

    static void classPath() {
        System.getProperty("java.class.path").trim();
    }

    static boolean refusesPlainField() {
        try {
            AtomicIntegerFieldUpdater.newUpdater(AnswersOfTheJvm.class, "plain");
            return false;
        } catch (IllegalArgumentException e) {
            return true;
        }
    }

    public static void main(String[] args) throws Exception {
        Runnable lambda = () -> { };
        Thread worker = new Thread(lambda);
        assert worker.getThreadGroup() != null;
        worker.start();
        worker.join();
        assert worker.getThreadGroup() == null;

        assert new Object() { }.getClass().getCanonicalName() == null;
        assert lambda.getClass().getCanonicalName() == null;
        assert Map.Entry[].class.getCanonicalName().equals("java.util.Map.Entry[]");
        assert int[].class.getCanonicalName().equals("int[]");
        assert !System.getProperty("java.vm.version").isEmpty();
        assert refusesPlainField();
        assert System.nanoTime() > 5_000_000_000L;
        checkTraces();
        checkGroups();
        checkFrames();
        checkSettings();
        checkQuietDeath();
    }
}
