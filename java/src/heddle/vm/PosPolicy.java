package heddle.vm;

import heddle.wire.Event;
import heddle.wire.Policy;

/** Partial-order sampling (Yuan et al., CAV 2018): a step's priority is drawn again after each conflicting step. */
final class PosPolicy extends SamplingPolicy {
    PosPolicy(Run run, Policy.Pos settings) {
        super(run, settings.sampling());
    }

    @Override
    void onStep(Event step) {
        super.onStep(step);
        for (VmThread thread : run.scheduler.live) {
            if (thread == run.current || step.conflictsWith(thread.next)) {
                redraw(thread);
            }
        }
    }
}
