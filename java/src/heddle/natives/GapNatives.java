package heddle.natives;

import heddle.program.NotFollowed;
import heddle.vm.Call;
import heddle.vm.Garbage;
import heddle.vm.Intrinsic;
import heddle.wire.Expr;
import heddle.wire.Gap;
import heddle.wire.GapKind;

/** The gaps that the models can leave. The models cannot name {@link GapKind}, which is no class of the program's. */
final class GapNatives {
    private GapNatives() {}

    static Intrinsic find(String name) {
        return switch (name) {
            case "noteRandom" -> GapNatives::noteRandom;
            case "noteOperation" -> call -> call.run.addGap(Gap.of(GapKind.NOT_FOLLOWED, call.text(0)));
            case "invent" -> call -> call.give(call.run.trace.intern(Expr.invent(call.raw(0))));
            case "cutAtOperation" -> cutWithSubject(GapKind.NOT_FOLLOWED);
            case "cutIfCollectionShows" -> call -> Garbage.requireNoneShows(call.run);
            case "cutAtStandardInput" -> cut(GapKind.STANDARD_INPUT_READ);
            case "cutAtTest" -> cutWithSubject(GapKind.TEST_NOT_RUN);
            default -> null;
        };
    }

    static void noteRandom(Call call) {
        call.run.addGap(Gap.of(GapKind.UNSEEDED_RANDOM));
    }

    private static Intrinsic cut(GapKind kind) {
        return call -> {
            throw new NotFollowed(kind);
        };
    }

    private static Intrinsic cutWithSubject(GapKind kind) {
        return call -> {
            throw new NotFollowed(kind, call.text(0));
        };
    }
}
