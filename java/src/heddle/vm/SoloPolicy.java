package heddle.vm;

import heddle.wire.Event;
import heddle.wire.EventKind;
import heddle.wire.Policy;

/** One thread runs alone, until it ends, blocks or comes to its n-th interference. */
final class SoloPolicy extends SchedulingPolicy {
    private final Policy.Solo settings;
    private int interferences;

    SoloPolicy(Run run, Policy.Solo settings) {
        super(run);
        this.settings = settings;
    }

    @Override
    Decision choose() {
        VmThread thread = run.scheduler.named(settings.thread());
        if (thread == null || thread.isBlocked()) {
            return null;
        }
        if (settings.stopAtInterference() != 0 && isAtInterference(thread)) {
            interferences++;
            if (interferences == settings.stopAtInterference()) {
                return null;
            }
        }
        return new Decision(thread, 0);
    }

    /** Whether the pending step reads a write that is neither the thread's own nor a creator's from before creating. */
    private boolean isAtInterference(VmThread thread) {
        if (thread.next.intent != EventKind.READ && thread.next.intent != EventKind.UPDATE) {
            return false;
        }
        int ancestor = thread.id;
        for (int i = run.trace.events.size() - 1; i >= 0; i--) {
            Event event = run.trace.events.get(i);
            if (event.kind == EventKind.CREATE && event.other == ancestor) {
                ancestor = event.thread;
            }
            boolean writes = event.kind == EventKind.WRITE || event.kind == EventKind.UPDATE;
            if (writes && event.address == thread.next.address) {
                return event.thread != ancestor;
            }
        }
        return false;
    }
}
