package heddle.vm;

/** Watches a run, as a debugger does. */
public interface Observer {
    /** The running thread is about to execute an instruction of the user's. */
    void beforeInstruction(Run run);

    /** The running thread has met a fatal finding. The exception is null unless that is one which nothing catches. */
    void onFailure(Run run, Obj exception);
}
