// A comment marks each line that a report has to name.
public class Named {
    static final Object LEDGER = new Object();
    static boolean isOpen;

    static class Account {
        long balance;

        void set(long amount) {
            balance = amount; // store
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Account account = new Account(); // account
        int[] counts = new int[4]; // counts
        Thread thread = new Thread(() -> {
            account.set(1); // worker's race
            counts[2] = 1;
            isOpen = true;
            synchronized (account) { // worker's first
                synchronized (LEDGER) {
                }
            }
        });
        thread.start();
        account.set(2); // main's race
        counts[2] = 2;
        isOpen = false;
        synchronized (LEDGER) {
            synchronized (account) {
            }
        }
        thread.join();
    }
}
