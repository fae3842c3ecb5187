package heddle.wire;

/** Something that rules out {@code verified}. Its texts are names and noun phrases; the engine makes the sentence. */
public record Gap(GapKind kind, int site, String subject, String detail, long number) {
    public static Gap of(GapKind kind) {
        return of(kind, "");
    }

    public static Gap of(GapKind kind, String subject) {
        return new Gap(kind, Event.NO_SITE, subject, "", 0);
    }

    public static Gap of(GapKind kind, long number) {
        return new Gap(kind, Event.NO_SITE, "", "", number);
    }

    public Gap at(int place) {
        return new Gap(kind, place, subject, detail, number);
    }

    public Gap withDetail(String text) {
        return new Gap(kind, site, subject, text, number);
    }

    /** A record's own {@code equals} is linked by invokedynamic, which would slow each start of the JVM. */
    boolean isSameAs(Gap other) {
        return kind == other.kind && site == other.site && subject.equals(other.subject) && detail.equals(other.detail)
                && number == other.number;
    }
}
