// A race inside the JDK is benign only in a class that is known to be made for it.
// CASE: --entry compresses --max-runs 50 => bug:data-race
// CASE: --entry setsBean => inconclusive reason:thread-safe
import java.beans.FeatureDescriptor;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.zip.DeflaterOutputStream;

public class SharedJdkObjects {
    interface Action {
        void run() throws Exception;
    }

    static void twice(Action action) throws Exception {
        Thread other = new Thread(() -> {
            try {
                action.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
        other.start();
        action.run();
        other.join();
    }

    static void compresses() throws Exception {
        OutputStream log = new DeflaterOutputStream(new ByteArrayOutputStream(), true);
        twice(() -> {
            log.write(1); // BUG
            log.flush(); // BUG
        });
    }

    static void setsBean() throws Exception {
        FeatureDescriptor feature = new FeatureDescriptor();
        twice(() -> feature.setHidden(true));
    }
}
