package heddle.wire;

/** A volatile access is {@code SEQ_CST}, and an opaque one {@code RELAXED}. */
public enum MemoryOrder {
    PLAIN, RELAXED, ACQUIRE, RELEASE, SEQ_CST;

    final int code = Layout.code("MemoryOrder", this);

    public boolean acquires() {
        return this == ACQUIRE || this == SEQ_CST;
    }

    public boolean releases() {
        return this == RELEASE || this == SEQ_CST;
    }

    /** Whether it is atomic, and weaker than a volatile access. */
    public boolean isWeak() {
        return this != PLAIN && this != SEQ_CST;
    }

    /** The order of a compare-and-set that fails, and so only reads. */
    public MemoryOrder onFailure() {
        return this == RELEASE ? RELAXED : this;
    }
}
