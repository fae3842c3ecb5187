package heddle.vm;

/**
 * A method that heddle runs itself. It takes at most one step, and before that changes nothing: if the step
 * has to wait, it returns, and is called again once its thread has been chosen.
 */
public interface Intrinsic {
    void run(Call call);
}
