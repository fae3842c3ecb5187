package heddle.wire;

/** What a Java run can take for granted, of the kinds in src/trace/assumptions.def. */
public enum AssumptionKind {
    PROCESSOR_COUNT, ONE_CLOCK_SEQUENCE, WEAK_COMPARE_AND_SET_IS_STRONG, ONE_IDENTITY_HASH_SET, JDK_SEES_ONE_PROCESSOR,
    SEQUENTIAL_CONSISTENCY, C11_MEMORY_MODEL, LIBRARY_IS_FENCED, SAME_SURROUNDINGS, ENGLISH_LOCALE, SLEEPS_RACE,
    SLEEPS_ORDER, FINDING_SUPPRESSED;

    final int code = Layout.code("AssumptionKind", this);
}
