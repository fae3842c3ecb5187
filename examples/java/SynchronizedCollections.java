// The study of Sen and Agha's jCUTE (section 7.3 of "Concolic testing of multithreaded programs and its
// application to testing security protocols"), on this JDK. Four threads each call one method, chosen by an
// input, on one of two synchronized collections, and pass the other where the method takes one.
//
//   heddle check examples/java/SynchronizedCollections.java --keep-going -- LinkedList
import heddle.Heddle;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.TreeSet;
import java.util.Vector;

public class SynchronizedCollections {
    static Collection<Integer> make(String kind) {
        return switch (kind) {
            case "Vector" -> new Vector<>();
            case "ArrayList" -> Collections.synchronizedList(new ArrayList<>());
            case "LinkedList" -> Collections.synchronizedList(new LinkedList<>());
            case "HashSet" -> Collections.synchronizedSet(new HashSet<>());
            case "LinkedHashSet" -> Collections.synchronizedSet(new LinkedHashSet<>());
            case "TreeSet" -> Collections.synchronizedSet(new TreeSet<>());
            default -> throw new IllegalArgumentException(kind);
        };
    }

    static void callOne(Collection<Integer> own, Collection<Integer> other) {
        Integer element = Heddle.range(0, 1);
        switch (Heddle.range(0, 11)) {
            case 0 -> own.add(element);
            case 1 -> own.addAll(other);
            case 2 -> own.clear();
            case 3 -> own.contains(element);
            case 4 -> own.containsAll(other);
            case 5 -> own.equals(other);
            case 6 -> own.hashCode();
            case 7 -> own.remove(element);
            case 8 -> own.removeAll(other);
            case 9 -> own.retainAll(other);
            case 10 -> own.size();
            default -> own.toArray();
        }
    }

    public static void main(String[] args) {
        Collection<Integer> first = make(args[0]);
        Collection<Integer> second = make(args[0]);
        for (int i = 0; i < 2; i++) {
            new Thread(() -> callOne(first, second)).start();
            new Thread(() -> callOne(second, first)).start();
        }
    }
}
