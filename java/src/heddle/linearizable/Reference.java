package heddle.linearizable;

/** A model or a new subject, on which the calls of one order are repeated. */
final class Reference {
    private final Object target;
    /** By lane, and null until a lane needs one. It is empty if the running thread makes all the calls. */
    private final StandIn[] standIns;

    Reference(Object target, int lanesWithThreads) {
        this.target = target;
        standIns = new StandIn[lanesWithThreads];
    }

    /** Whether the call has the same outcome here, as a {@link Truth}. */
    int repeat(OperationCall call) {
        if (standIns.length == 0 || call.lane == 0) {
            return call.agreesWith(target);
        }
        // The calls of the last lane come after the threads have ended.
        if (call.lane == standIns.length - 1) {
            endThreads();
            return call.agreesWith(target);
        }
        if (standIns[call.lane] == null) {
            standIns[call.lane] = new StandIn();
        }
        return standIns[call.lane].run(() -> call.agreesWith(target));
    }

    void endThreads() {
        for (int lane = 0; lane < standIns.length; lane++) {
            if (standIns[lane] != null) {
                standIns[lane].end();
                standIns[lane] = null;
            }
        }
    }
}
