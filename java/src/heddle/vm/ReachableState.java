package heddle.vm;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A copy of all that a run has made or changed, and that static fields or the running thread's object lead to. */
final class ReachableState {
    /** An object's slots, and the states of its monitor and its queue. */
    record Contents(List<Long> values, List<Object> refs, int holds, long queueState) {}

    private ReachableState() {}

    static Map<Obj, Contents> of(Run run) {
        Deque<Obj> left = new ArrayDeque<>(List.of(run.current.object));
        for (Obj object : run.machine.persistentHeap.touched()) {
            if (object.savedValues != null || holdsOf(object) != 0 || queueStateOf(object) != 0) {
                left.add(object);
            }
        }
        Map<Obj, Contents> state = new HashMap<>();
        while (!left.isEmpty()) {
            Obj object = left.remove();
            if (state.containsKey(object)) {
                continue;
            }
            state.put(object, new Contents(Arrays.stream(object.values).boxed().toList(),
                    Arrays.asList(object.refs.clone()), holdsOf(object), queueStateOf(object)));
            for (Object ref : object.refs) {
                if (ref instanceof Obj next && !next.isPersistent) {
                    left.add(next);
                }
            }
        }
        return state;
    }

    private static int holdsOf(Obj object) {
        return object.monitor == null ? 0 : object.monitor.holds;
    }

    private static long queueStateOf(Obj object) {
        return object.queue == null ? 0 : object.queue.state;
    }
}
