package heddle.vm;

/**
 * A method that heddle runs itself. An intrinsic takes at most one step, and changes nothing before that step. If
 * the step has to wait, the intrinsic returns, and is called again once its thread has been chosen.
 */
public interface Intrinsic {
    void run(Call call);
}
