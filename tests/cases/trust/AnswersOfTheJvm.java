// The models of Thread, Class, System and the field updaters answer as a JVM does.
// CASE: => verified
// CASE: --entry classPath => inconclusive reason:property
import java.util.Map;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

public class AnswersOfTheJvm {
    int plain;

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

    public static void main(String[] args) throws InterruptedException {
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
    }
}
