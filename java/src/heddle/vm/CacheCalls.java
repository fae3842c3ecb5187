package heddle.vm;

import heddle.program.JavaClass;
import heddle.program.JdkCaches;
import heddle.program.Method;
import heddle.wire.AssumptionKind;
import heddle.wire.EventKind;
import java.util.Arrays;

/**
 * Hides what the JDK does inside its caches, such as those of reflection, method handles and locale data.
 *
 * <p>Which thread fills such a cache makes no difference to the program, so the orders are not worth searching. A
 * <em>hidden</em> call uses the JDK's own objects without steps, races or happens-before. It allocates from a region of
 * its own, so that the addresses of the program's objects do not depend on what was cached.
 *
 * <p>That is right only if the call is atomic and the program cannot tell whether it did any work. So if it takes a step,
 * or runs the program's code among threads, its method is <em>exposed</em>: an address for it joins the watch set, and
 * from the next run on its calls are like any other code.
 *
 * <p>{@code java.util.logging} is hidden too, and is exposed as a whole. That also happens if it is configured
 * among threads.
 */
final class CacheCalls {
    private static final long LOGGING = Addresses.ofConstant("calls of logging");

    private final Run run;
    /** By the thread's index. */
    private long[] nextAddresses = {};
    private boolean hasListedAssumption;

    CacheCalls(Run run) {
        this.run = run;
    }

    void resumeFrom(CacheCalls prologue) {
        nextAddresses = prologue.nextAddresses.clone();
    }

    /** Says of a new frame whether it is in a cache. */
    void enter(Frame callee, Frame caller) {
        Method method = callee.method;
        callee.hiddenCall = caller.hiddenCall;
        if (!method.owner.isJdk()) {
            if (caller.isHidden && !run.scheduler.isAlone()) {
                expose(caller);
            }
        } else if (caller.isInCache) {
            callee.isInCache = true;
            callee.isHidden = caller.isHidden;
        } else if (method.isCacheCall) {
            begin(callee);
            noteOrderOfMembers(method, caller.method.owner);
        }
    }

    /** The JDK and JUnit sort the members where their order matters. */
    private void noteOrderOfMembers(Method method, JavaClass caller) {
        if (!caller.isJdkCode() && JdkCaches.listsInAnyOrder(method) && !caller.name.startsWith("org/junit/")) {
            run.trace.addAssumption(AssumptionKind.MEMBERS_IN_SOURCE_ORDER);
        }
    }

    private void begin(Frame callee) {
        Method method = callee.method;
        callee.isHidden = !run.watches(exposureOf(method));
        callee.isInCache = callee.isHidden || method.exposureAddress != LOGGING;
        if (!callee.isHidden) {
            return;
        }
        callee.hiddenCall = method;
        if (run.scheduler.isAlone()) {
            return;
        }
        if (method.exposureAddress == LOGGING && JdkCaches.configures(method)) {
            expose(callee);
        }
        if (!hasListedAssumption) {
            hasListedAssumption = true;
            run.trace.addAssumption(AssumptionKind.JDK_CACHES_ARE_SOUND);
        }
    }

    private static long exposureOf(Method method) {
        if (method.exposureAddress == 0) {
            method.exposureAddress = JdkCaches.isLogging(method.owner) ? LOGGING
                    : Addresses.ofConstant("calls of " + method.owner.identity + "." + method.key);
        }
        return method.exposureAddress;
    }

    /** If the frame is inside a hidden call, later runs are to show that call. */
    void expose(Frame frame) {
        if (frame.hiddenCall == null) {
            return;
        }
        if (exposureOf(frame.hiddenCall) == LOGGING) {
            // Its state is the program's to see, and its objects are at other addresses once it is exposed.
            run.requireWatched(LOGGING);
        } else {
            run.askToWatch(exposureOf(frame.hiddenCall));
        }
    }

    /** The running thread would have to wait in a hidden call, which it cannot do without a step. */
    void exposeAndEndRun() {
        run.requireWatched(exposureOf(run.current.frame.hiddenCall));
    }

    /** Whether the running thread's use of the object is hidden. */
    boolean hides(Obj object) {
        return run.current.frame.isHidden && object.isInternal;
    }

    boolean hides(Effect effect) {
        if (!run.current.frame.isHidden) {
            return false;
        }
        if (effect.object != null) {
            return effect.object.isInternal;
        }
        if (effect.syncObject != null) {
            return effect.syncObject.holder != null && effect.syncObject.holder.isInternal;
        }
        return effect.step == null || effect.step.kind == EventKind.FENCE;
    }

    /** Takes so many bytes of the running thread's region for caches, and returns their address. */
    long allocate(long bytes) {
        VmThread self = run.current;
        if (self.index >= nextAddresses.length) {
            nextAddresses = Arrays.copyOf(nextAddresses, 2 * self.index + 1);
        }
        long address = nextAddresses[self.index] != 0 ? nextAddresses[self.index] : Addresses.ofCaches(self.end.address);
        nextAddresses[self.index] = address + bytes;
        return address;
    }
}
