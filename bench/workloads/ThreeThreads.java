// Three threads take one monitor, `rounds` times each.
public class ThreeThreads {
    private int total;

    void add(int rounds) {
        for (int i = 0; i < rounds; i++) {
            synchronized (this) {
                total++;
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        int rounds = Integer.parseInt(args[0]);
        ThreeThreads counter = new ThreeThreads();
        Thread first = new Thread(() -> counter.add(rounds));
        Thread second = new Thread(() -> counter.add(rounds));
        first.start();
        second.start();
        counter.add(rounds);
        first.join();
        second.join();
        assert counter.total == 3 * rounds;
    }
}
