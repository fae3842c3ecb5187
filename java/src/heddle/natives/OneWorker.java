package heddle.natives;

import heddle.program.Method;
import heddle.vm.Intrinsic;

/** For the witnesses of release 0.1.0, in which the JDK saw one processor and so gave each of its pools one worker. */
public final class OneWorker {
    private OneWorker() {}

    /** As {@link Intrinsics#find}. */
    public static Intrinsic find(Method method) {
        Intrinsic usual = Intrinsics.find(method);
        if (!method.owner.name.equals("java/lang/Runtime") || !method.name.equals("availableProcessors")) {
            return usual;
        }
        return call -> {
            if (call.caller().isJdk()) {
                call.give(1);
            } else {
                usual.run(call);
            }
        };
    }
}
