package heddle.vm;

/** State that threads can conflict on and that belongs to no object. Witnesses hold these addresses. */
public enum PseudoObject {
    SPURIOUS_BUDGET, THREAD_COUNT, INPUT_GRAPH, TARGETS, LOCK_QUEUES, GUARDS, EARLIER_TESTS, ALL_TESTS, EARLIER_INVOCATIONS;

    public long address() {
        return Long.BYTES * (ordinal() + 1L);
    }
}
