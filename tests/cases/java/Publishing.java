// An object whose fields are all final may be published by a plain write. Other plain writes still race.
// CASE: => verified
// CASE: --entry changesAfterConstructor => bug:data-race
// CASE: --entry losesUpdate => bug:data-race
// CASE: --entry publishesMutable => bug:data-race
// CASE: --entry readsInOtherOrder => bug:assertion
// CASE: --entry reusesAddress => verified
import java.util.ArrayList;
import java.util.List;

public class Publishing {
    record Names(List<String> all) {
        Names(String first) {
            this(new ArrayList<>(List.of(first)));
        }
    }

    static class Mutable {
        int value;
    }

    static class Holder {
        Names names;
    }

    record Sealed(Names names) {}

    static volatile boolean isLate;
    static volatile Holder holder;
    static Sealed sealed;
    static Names first;
    static Names second;
    static Mutable mutable;

    static void both(Runnable one, Runnable other) throws InterruptedException {
        Thread thread = new Thread(one);
        thread.start();
        other.run();
        thread.join();
    }

    static void fillsOnDemand() {
        Names names = first;
        if (names == null) {
            names = new Names("ada");
            first = names;
        }
        assert names.all().get(0).equals("ada");
    }

    static void changesAfterConstructor() throws InterruptedException {
        both(() -> {
            Names names = new Names("ada");
            names.all().add("bob");
            first = names;
        }, Publishing::fillsOnDemand);
    }

    static void losesUpdate() throws InterruptedException {
        first = new Names("");
        Runnable append = () -> first = new Names(first.all().get(0) + "x");
        both(append, append);
    }

    static void publishesMutable() throws InterruptedException {
        both(() -> mutable = new Mutable(), () -> String.valueOf(mutable == null));
    }

    static void readsInOtherOrder() throws InterruptedException {
        both(() -> {
            first = new Names("ada");
            second = new Names("bob");
        }, () -> {
            assert second == null || first != null;
        });
    }

    /** By the schedule, one address holds a field that publishes, or a final one, which is never stale. */
    static void reusesAddress() throws InterruptedException {
        Names names = new Names("ada");
        both(() -> {
            if (isLate) {
                sealed = new Sealed(names);
            } else {
                Holder made = new Holder();
                holder = made;
                made.names = new Names("bob");
            }
        }, () -> {
            isLate = true;
            Holder held = holder;
            String.valueOf(held != null && held.names == null);
            Sealed seen = sealed;
            assert seen == null || seen.names() != null;
        });
    }

    public static void main(String[] args) throws InterruptedException {
        both(Publishing::fillsOnDemand, Publishing::fillsOnDemand);
    }
}
