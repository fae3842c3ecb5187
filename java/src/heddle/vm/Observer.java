package heddle.vm;

/** Watches a run, as a debugger does. */
public interface Observer {
    /** The running thread is about to execute an instruction of the user's. */
    void beforeInstruction(Run run);

    /** The running thread has thrown what nothing will catch, or with null, has met another fatal finding. */
    void onFailure(Run run, Obj exception);
}
