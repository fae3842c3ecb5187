// The JDK's caches and its logging take no steps, unless the program can tell what they do.
// CASE: => verified executions=1
// CASE: --entry setsLevel => bug:assertion
// CASE: --entry definesTwice => bug:uncaught-exception
// CASE: --entry locksLoader => bug:deadlock
// CASE: --entry asksAfterEach --strategy dpor => verified runs<=3
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.logging.Level;
import java.util.logging.Logger;

public class HiddenCalls {
    static final Logger LOG = Logger.getLogger("hidden");

    static class Plugin {}

    /** Looks and defines without a lock. */
    static class Loader extends ClassLoader {
        void load() {
            try {
                byte[] bytes = getResourceAsStream("HiddenCalls$Plugin.class").readAllBytes();
                if (findLoadedClass("HiddenCalls$Plugin") == null) {
                    defineClass("HiddenCalls$Plugin", bytes, 0, bytes.length);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** It is not capable of parallel loading, so a JVM holds its monitor while it asks for a class. */
    static class CachingLoader extends ClassLoader {
        final Object cache = new Object();

        @Override
        public Class<?> loadClass(String name) {
            synchronized (cache) {
                return Plugin.class;
            }
        }

        void find() {
            try {
                Class.forName("HiddenCalls$Plugin", false, this);
            } catch (ClassNotFoundException e) {
                throw new IllegalStateException(e);
            }
        }

        void findUnderLock() {
            synchronized (cache) {
                find();
            }
        }
    }

    static void both(Runnable one, Runnable other) throws InterruptedException {
        Thread thread = new Thread(one);
        thread.start();
        other.run();
        thread.join();
    }

    static void setsLevel() throws InterruptedException {
        both(() -> LOG.setLevel(Level.OFF), () -> {
            assert LOG.isLoggable(Level.INFO);
        });
    }

    static void definesTwice() throws InterruptedException {
        Loader loader = new Loader();
        both(loader::load, loader::load);
    }

    static void locksLoader() throws InterruptedException {
        CachingLoader loader = new CachingLoader();
        both(loader::find, loader::findUnderLock);
    }

    /** One run learns that the end of each of these threads has to be a step. */
    static void asksAfterEach() throws InterruptedException {
        Thread unjoined = new Thread();
        unjoined.start();
        for (int i = 0; i < 8; i++) {
            Thread thread = new Thread();
            thread.start();
            thread.join();
            assert !thread.isAlive();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Runnable reflect = () -> LOG.info(Loader.class.getDeclaredMethods()[0].toString());
        both(reflect, reflect);
    }
}
