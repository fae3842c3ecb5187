package heddle.wire;

/** What a step does to its footprint. */
public enum Access {
    NONE, READ, WRITE, EVERYTHING;

    final int code = Layout.code("Access", this);
}
