// Five threads store to one field, in any of 120 orders. A reader can tell only which store came last.
// CASE: --strategy graph -- any => verified executions=5
// CASE: --strategy graph -- unread => verified executions=1
// CASE: --strategy dpor -- any => verified executions=120
// CASE: --strategy graph -- notThird => bug:assertion
public class LastWriter {
    private static final int WRITERS = 5;

    private static volatile int last;

    public static void main(String[] arguments) throws InterruptedException {
        Thread[] threads = new Thread[WRITERS];
        for (int i = 0; i < WRITERS; i++) {
            int number = i + 1;
            threads[i] = new Thread(() -> last = number);
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        if (!arguments[0].equals("unread")) {
            assert last != (arguments[0].equals("notThird") ? 3 : 0); // BUG
        }
    }
}
