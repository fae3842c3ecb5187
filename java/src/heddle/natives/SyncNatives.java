package heddle.natives;

import heddle.vm.Call;
import heddle.vm.Intrinsic;
import heddle.vm.Point;
import heddle.vm.Run;

/** The locks, queues and gates of {@code models.Vm}. How long a wait is changes only later readings of the clock. */
final class SyncNatives {
    private SyncNatives() {}

    static Intrinsic find(String name) {
        return switch (name) {
            case "lock" -> call -> call.run.sync.lock(monitor(call), (int) call.raw(1));
            case "unlock" -> call -> call.run.sync.unlock(monitor(call), (int) call.raw(1));
            case "tryLock" -> call -> call.give(call.run.sync.tryLock(monitor(call), call.raw(1)));
            case "holds" -> call -> call.give(call.run.sync.holds(monitor(call)));
            case "isLocked" -> call -> call.give(call.run.sync.inspect(monitor(call)) != 0);
            case "enqueue" -> call -> call.give(call.run.sync.enqueue(queue(call), call.raw(1) != 0));
            case "resume" -> call -> call.give(call.run.sync.resume(call.raw(0)));
            case "wake" -> call -> call.run.sync.notify(queue(call), call.raw(1) != 0, call.raw(2) != 0);
            case "pass" -> call -> call.give(call.run.sync.pass(queue(call), call.pinned(1), call.raw(3)));
            case "countDown" -> call -> call.run.sync.countDown(queue(call), call.pinned(1));
            case "countedDown" -> call -> call.give(call.run.sync.inspect(queue(call)));
            case "park" -> call -> call.give(call.run.sync.park(queue(call)));
            case "unpark" -> call -> call.run.sync.unpark(queue(call));
            case "chooseSpurious" -> call -> call.give(call.run.scheduler.chooseSpurious());
            case "sleep" -> call -> call.run.sync.sleep(call.raw(0));
            case "readClock" -> call -> call.give(call.run.sync.readClock());
            case "areQueuesInspected" -> call -> call.give(call.run.test.watches(Run.Pseudo.LOCK_QUEUES.address()));
            case "inspectQueues" -> call -> call.run.requireWatched(Run.Pseudo.LOCK_QUEUES.address());
            default -> null;
        };
    }

    private static Point monitor(Call call) {
        return call.run.sync.monitorOf(call.object(0));
    }

    private static Point queue(Call call) {
        return call.run.sync.queueOf(call.object(0));
    }
}
