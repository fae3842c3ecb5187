// Races count in the JDK's classes that promise no thread safety, and on the program's arrays. Those in its caches do not.
// CASE: --entry benign --strategy dpor => verified
// CASE: --entry matcher --max-runs 5 => bug:data-race
// CASE: --entry dataStream --max-runs 5 => bug:data-race
// CASE: --entry streamBuilder --max-runs 5 => bug:data-race
// CASE: --entry concurrentIterator --max-runs 5 => bug:data-race
// CASE: --entry programsArray --max-runs 5 => bug:data-race
// CASE: --entry objectStream --max-runs 5 => bug:data-race
// CASE: --entry checksum --max-runs 5 => bug:data-race
// CASE: --entry enumeration --max-runs 5 => bug:data-race
// CASE: --entry unknownClass => inconclusive reason:thread-safe
import heddle.Heddle;
import java.io.ByteArrayInputStream;
import java.io.DataOutputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.Timestamp;
import java.text.DecimalFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Timer;
import java.util.TimerTask;
import java.util.TreeMap;
import java.util.Vector;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;

class JdkRaces {
    private static void twice(Callable<?> action) throws Exception {
        Thread other = new Thread(() -> {
            try {
                action.call();
            } catch (Exception e) {
                // Only the race is of interest.
            }
        });
        other.start();
        action.call();
        other.join();
    }

    static void benign() throws Exception {
        switch (Heddle.range(0, 7)) {
            case 0 -> twice(BigInteger.valueOf(1000)::bitLength);
            case 1 -> {
                NavigableMap<Integer, Integer> part = new TreeMap<>(Map.of(1, 2)).headMap(5, true);
                twice(part::navigableKeySet);
            }
            case 2 -> {
                Pattern pattern = Pattern.compile("a+");
                twice(() -> pattern.matcher("aa").matches());
            }
            case 3 -> {
                ByteBuffer buffer = ByteBuffer.allocate(2);
                twice(() -> buffer.duplicate().get());
            }
            case 4 -> {
                Vector<Integer> vector = new Vector<>();
                twice(() -> vector.elements().hasMoreElements() || vector.add(1));
            }
            case 5 -> purgeWhileCancelling();
            case 6 -> twice(() -> new DecimalFormat("#").format(1.5));
            default -> {
                List<Integer> list = new CopyOnWriteArrayList<>(List.of(1));
                twice(() -> list.iterator().next());
            }
        }
    }

    private static void purgeWhileCancelling() throws Exception {
        Timer timer = new Timer(true);
        TimerTask task = new TimerTask() {
            @Override
            public void run() {}
        };
        timer.schedule(task, 60_000);
        Thread other = new Thread(task::cancel);
        other.start();
        timer.purge();
        other.join();
    }

    static void objectStream() throws Exception {
        ObjectOutputStream out = new ObjectOutputStream(OutputStream.nullOutputStream());
        twice(() -> {
            out.writeInt(1);
            return null;
        });
    }

    static void checksum() throws Exception {
        CRC32 sum = new CRC32();
        twice(() -> {
            sum.update(1);
            return null;
        });
    }

    static void enumeration() throws Exception {
        var elements = new Vector<>(List.of(1, 2)).elements();
        twice(() -> elements.hasMoreElements() && elements.nextElement() != null);
    }

    static void unknownClass() throws Exception {
        Timestamp time = new Timestamp(0);
        twice(() -> {
            time.setNanos(1);
            return null;
        });
    }

    static void matcher() throws Exception {
        twice(Pattern.compile("a").matcher("")::reset);
    }

    static void dataStream() throws Exception {
        DataOutputStream out = new DataOutputStream(OutputStream.nullOutputStream());
        twice(() -> {
            out.writeByte(1);
            return null;
        });
    }

    static void streamBuilder() throws Exception {
        Stream.Builder<Integer> builder = Stream.builder();
        twice(() -> builder.add(1));
    }

    static void concurrentIterator() throws Exception {
        twice(new CopyOnWriteArrayList<>(List.of(1, 2)).iterator()::next);
    }

    static void programsArray() throws Exception {
        byte[] shared = new byte[1];
        twice(() -> new ByteArrayInputStream(new byte[] {1}).read(shared));
    }
}
