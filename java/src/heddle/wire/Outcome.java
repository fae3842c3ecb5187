package heddle.wire;

/** How a run ended, as in src/trace/trace.hpp. */
public enum Outcome {
    EXITED, FAILED, DISCARDED, REDUNDANT, ASLEEP, DIVERGED, CUT;

    final int code = Layout.code("Outcome", this);
}
