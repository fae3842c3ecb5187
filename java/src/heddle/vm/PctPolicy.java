package heddle.vm;

import heddle.wire.Event;
import heddle.wire.Policy;

/**
 * PCT (Burckhardt et al., ASPLOS 2010). The paper draws the change points beforehand; here each step is one with the
 * same probability, so a run that is longer than expected still has some.
 */
final class PctPolicy extends SamplingPolicy {
    private final int priorityChanges;

    PctPolicy(Run run, Policy.Pct settings) {
        super(run, settings.sampling());
        priorityChanges = settings.priorityChanges();
    }

    @Override
    void onStep(Event step) {
        super.onStep(step);
        if (random.nextInt(Math.max(settings.expectedSteps(), 1)) < priorityChanges) {
            demote(run.current);
        }
    }
}
