// Bug: a snapshot is cloned with no lock while a worker updates the original.
// CASE: => bug:data-race
public class CloneWhileWritten implements Cloneable {
    private long total;

    public static void main(String[] args) throws Exception {
        CloneWhileWritten statistics = new CloneWhileWritten();
        Thread worker = new Thread(() -> statistics.total++);
        worker.start();
        CloneWhileWritten snapshot = (CloneWhileWritten) statistics.clone();
        worker.join();
        System.out.println(snapshot.total);
    }
}
