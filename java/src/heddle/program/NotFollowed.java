package heddle.program;

import heddle.wire.Gap;
import heddle.wire.GapKind;

/** The program does something that heddle cannot follow. The run is cut, and leaves the gap. */
public final class NotFollowed extends RuntimeException {
    private static final long serialVersionUID = 1;

    public final transient Gap gap;

    public NotFollowed(Gap gap) {
        super(gap.kind() + " " + gap.subject(), null, false, false);
        this.gap = gap;
    }

    public NotFollowed(GapKind kind) {
        this(Gap.of(kind));
    }

    public NotFollowed(GapKind kind, String subject) {
        this(Gap.of(kind, subject));
    }

    /** For an operation that has no kind of gap to itself. */
    public static NotFollowed operation(String nounPhrase) {
        return new NotFollowed(GapKind.NOT_FOLLOWED, nounPhrase);
    }
}
