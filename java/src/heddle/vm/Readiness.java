package heddle.vm;

/** Whether a thread's pending step can be taken now. */
enum Readiness {
    BLOCKED, ENABLED_BY_TIMEOUT, ENABLED;

    static Readiness enabledIf(boolean condition) {
        return condition ? ENABLED : BLOCKED;
    }
}
