// Every assertion here holds on a real JVM, which the test `java/real-jvm` checks.
// CASE: => verified
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;
import java.util.stream.*;

public class Language {
    enum Colour { RED, GREEN { @Override int weight() { return 2; } }; int weight() { return 1; } }
    record Pair(int left, String right, double weight) {}
    interface Shape { default int corners() { return 0; } }
    interface Polygon extends Shape { default int corners() { return 3; } }
    static class Triangle implements Shape, Polygon, Cloneable {
        volatile int marks = 4;
        Triangle copy() throws CloneNotSupportedException { return (Triangle) clone(); }
    }
    static final List<String> LOG = new ArrayList<>();
    static class Base { static { LOG.add("base"); } }
    static class Derived extends Base { static int value = LOG.size(); }
    static class Broken { static int value = 1 / LOG.indexOf("base"); }

    static void throwsA(Class<?> type, Runnable action) {
        try {
            action.run();
        } catch (RuntimeException | LinkageError | StackOverflowError e) {
            assert type.isInstance(e) : e;
            return;
        }
        assert false : type;
    }

    static int descend(int depth) { return descend(depth + 1) + 1; }

    static void numbers(int min, long big, double nan) {
        assert min / -1 == min && -min == min && min >>> 33 == 1 << 30 && -7 % 3 == -1;
        assert (byte) (min + 200) == -56 && (char) (min - 1) == 65535 && (short) (min + 40000) == -25536;
        assert big << 65 == 2 * big && (int) big == 0 && -big >>> 60 == 15 && (float) big == 1099511627776f;
        assert !(nan < 0) && !(nan >= 0) && nan != nan && (int) nan == 0 && (int) (big * 1e30) == Integer.MAX_VALUE;
        assert Math.floor(-big / 3e11) == -4 && Math.pow(2, 40) == big && Math.sqrt(big) == 1 << 20 && 5.5f % big == 5.5f;
        assert BigInteger.TEN.pow(25).toString().length() == 26;
        assert new BigDecimal("1.10").add(BigDecimal.ONE).toString().equals("2.10");
        long[][] grid = new long[2][3];
        assert (grid[1][2] += big) == big && grid[0][2]++ == 0 && Duration.ofSeconds(2).toMillis() == 2000;
    }

    static void text(int n) {
        assert ("a" + n + 1.5 + 'c' + null + true + 2L).equals("a71.5cnulltrue2");
        assert String.format("%03d %s %.1f", n, List.of(1), 0.25).equals("007 [1] 0.3");
        assert String.join("-", "a,b c".split("[, ]")).toUpperCase().equals("A-B-C");
        assert new StringBuilder("é€").append(n).append(0.5f).reverse().toString().equals("5.07€é");
        assert Integer.parseInt("-12") == -12 && Double.parseDouble("2.5") == 2.5 && "é".getBytes().length >= 1;
        assert switch ("k" + n) { case "k7" -> true; default -> false; };
        System.out.printf("%d%n", n);
    }

    static void classes() throws CloneNotSupportedException {
        assert Colour.valueOf("GREEN").weight() == 2 && EnumSet.allOf(Colour.class).size() == 2;
        assert new EnumMap<>(Map.of(Colour.RED, 1)).toString().equals("{RED=1}");
        assert new Pair(1, "x", 2).equals(new Pair(1, "x", 2)) && !new Pair(1, "x", 2).equals(new Pair(1, "y", 2));
        assert new Pair(1, null, 2).toString().equals("Pair[left=1, right=null, weight=2.0]");
        assert new Triangle().corners() == 3 && new Triangle().copy().marks == 4;
        assert Derived.value == 1;
        throwsA(ExceptionInInitializerError.class, () -> Broken.value++);
        throwsA(NoClassDefFoundError.class, () -> Broken.value++);
        throwsA(ArrayStoreException.class, () -> ((Object[]) new String[1])[0] = 1);
        throwsA(ClassCastException.class, () -> ((String) (Object) LOG).length());
        throwsA(NegativeArraySizeException.class, () -> Arrays.copyOf(new int[0], -1));
        throwsA(IllegalMonitorStateException.class, LOG::notify);
        throwsA(StackOverflowError.class, () -> descend(0));
        Function<Integer, Long> widen = Long::valueOf;
        IntFunction<int[]> make = int[]::new;
        assert widen.apply(3) == 3L && make.apply(2).length == 2;
        assert new Error().getStackTrace()[0].getMethodName().equals("classes");
    }

    static void collections() {
        Map<Integer, List<Integer>> groups = IntStream.range(0, 40).boxed().collect(Collectors.groupingBy(i -> i % 3));
        assert new TreeMap<>(groups).lastEntry().getValue().stream().mapToInt(i -> i).sum() == 260;
        List<String> words = new LinkedList<>(Arrays.asList("ccc", "a", "bb"));
        words.sort(Comparator.comparing(String::length).reversed());
        assert words.stream().collect(Collectors.joining("+")).equals("ccc+bb+a") && new Random(1).nextInt(100) == 85;
        Map<Long, Integer> colliding = new ConcurrentHashMap<>();
        LongStream.range(0, 20).forEach(i -> colliding.merge(i << 32 | i, 1, Integer::sum));
        assert colliding.size() == 20 && new ConcurrentSkipListSet<>(words).first().equals("a");
        assert Arrays.equals(new long[20], new long[20]) && new WeakHashMap<>(Map.of("k", 1)).get("k") == 1;
        assert ThreadLocal.withInitial(() -> 5).get() == 5 && System.getProperty("no.such", "d").equals("d");
        assert AtomicIntegerFieldUpdater.newUpdater(Triangle.class, "marks").incrementAndGet(new Triangle()) == 5;
        LongAdder adder = new LongAdder();
        adder.add(new AtomicLongArray(2).addAndGet(1, 3));
        assert adder.sum() == 3 && new AtomicBoolean().compareAndSet(false, true);
        assert CompletableFuture.completedFuture(1).thenApply(x -> x + 1).join() == 2;
    }

    public static void main(String[] args) throws Exception {
        numbers(Integer.MIN_VALUE, 1L << 40, Double.NaN);
        text(7);
        classes();
        collections();
    }
}
