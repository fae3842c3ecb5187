package heddle.natives;

import heddle.vm.Call;
import heddle.vm.Intrinsic;
import heddle.vm.PseudoObject;
import heddle.vm.SyncObject;
import heddle.vm.VirtualTime;

/** The locks, queues and latches of {@code models.Vm}. The length of a wait changes only later readings of the clock. */
final class SyncNatives {
    private SyncNatives() {}

    static Intrinsic find(String name) {
        return switch (name) {
            case "lock" -> call -> call.run.locks.lock(monitor(call), call.rawInt(1));
            case "lockOrQueue" -> call -> call.give(call.run.locks.lockOrQueue(monitor(call), call.rawInt(1)));
            case "unlock" -> call -> call.run.locks.unlock(monitor(call), call.rawInt(1));
            case "tryLock" -> call -> call.give(call.run.locks.tryLock(monitor(call), call.raw(1)));
            case "holds" -> call -> call.give(call.run.locks.holds(monitor(call)));
            case "isLocked" -> call -> call.give(call.run.locks.isLocked(monitor(call)));
            case "enqueue" -> call -> call.give(call.run.waits.enqueue(queue(call), call.rawBoolean(1)));
            case "resume" -> call -> call.give(call.run.waits.resume(call.raw(0)));
            case "wakeOne" -> call -> call.run.waits.notifyOne(queue(call), call.rawBoolean(1));
            case "wakeAll" -> call -> call.run.waits.notifyAll(queue(call));
            case "park" -> call -> call.give(call.run.permits.park(permit(call)));
            case "noticeInterrupt" -> call -> call.run.permits.noticeInterrupt();
            case "unpark" -> call -> call.run.permits.unpark(permit(call));
            case "noteHiddenPark" -> call -> call.run.permits.noteHiddenPark();
            case "areHiddenParksSteps" -> call -> call.give(call.run.permits.areHiddenParksSteps());
            case "dropPermit" -> call -> call.run.permits.drop(queue(call));
            case "enterConsole" -> call -> call.give(call.run.consoles.enter(call.object(0)));
            case "leaveConsole" -> call -> call.give(call.run.consoles.leave(call.object(0)));
            case "chooseSpurious" -> call -> call.give(call.run.waits.chooseSpurious());
            case "pass" -> call -> call.give(call.run.latches.pass(queue(call), call.concretized(1), call.raw(3)));
            case "countDown" -> call -> call.run.latches.countDown(queue(call), call.concretized(1));
            case "countedDown" -> call -> call.give(call.run.latches.timesCountedDown(queue(call)));
            case "sleep" -> call -> VirtualTime.sleep(call.run, call.raw(0));
            case "ordersSleeps" -> call -> call.give(VirtualTime.ordersSleeps(call.run));
            case "now" -> call -> call.give(VirtualTime.now(call.run));
            case "startMillis" -> call -> call.give(VirtualTime.startMillis(call.run));
            case "readClock" -> call -> call.give(VirtualTime.readClock(call.run));
            case "areQueuesInspected" -> call -> call.give(call.run.watches(PseudoObject.LOCK_QUEUES.address()));
            case "inspectQueues" -> call -> call.run.requireWatched(PseudoObject.LOCK_QUEUES.address());
            default -> null;
        };
    }

    private static SyncObject monitor(Call call) {
        return call.run.locks.monitorOf(call.object(0));
    }

    private static SyncObject permit(Call call) {
        return call.run.guards.permitFor(queue(call));
    }

    private static SyncObject queue(Call call) {
        return call.run.waits.queueOf(call.object(0));
    }
}
