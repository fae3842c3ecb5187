package heddle.models;

import java.lang.invoke.VarHandle;

/**
 * What the models can ask of the machine. Each method takes at most one step, and the package {@code natives} leads to
 * its details. Shared constants are here too, since a static field in a model is added to the JDK's class.
 */
final class Vm {
    static final long FOR_EVER = Long.MAX_VALUE;
    static final long NANOS_PER_MILLI = 1_000_000;
    static final long MAIN_THREAD_ID = 1;
    // Why resume returned.
    static final int WOKEN = 0;
    static final int TIMED_OUT = 1;
    static final int INTERRUPTED = 2;

    private Vm() {}

    // An object's monitor. A try that is to last for ever joins the lock's queue if it fails.
    static native void lock(Object object, int times);
    static native void unlock(Object object, int times);
    static native boolean lockOrQueue(Object object, int times);
    static native boolean tryLock(Object object, long nanos);
    static native int holds(Object object);
    static native boolean isLocked(Object object);

    // An object's queue, which serves as a wait set, a latch or a parking permit.
    static native boolean enqueue(Object object, boolean isInterruptible);
    static native int resume(long nanos);
    static native void wakeOne(Object object, boolean inOrder);
    static native void wakeAll(Object object);
    static native boolean pass(Object latch, long count, long nanos);
    static native void countDown(Object latch, long count);
    static native long countedDown(Object latch);
    static native boolean park(Object permit);
    static native void noticeInterrupt();
    static native void unpark(Object permit);
    static native void givePermitByInterrupt();
    static native void noteHiddenPark();
    static native boolean areHiddenParksSteps();
    static native void dropPermit(Object permit);
    static native boolean chooseSpurious();

    // The guards of the JDK's synchronisers; see vm.Guards and vm.Gates.
    static native boolean isInOperation();
    static native boolean isGuarded(Object synchroniser);
    static native boolean isInspected(Object synchroniser);
    static native void shareGuard(Object constructed, Object other);
    static native void awaitWork(Object pool);
    static native void openGate(Object pool);
    static native boolean overridesInterrupt(ThreadModel thread);
    static native void interruptIdle(ThreadModel worker);

    // Threads and time.
    static native ThreadModel currentThread();
    static native void start(ThreadModel thread, boolean isDaemon);
    static native boolean isStartContested(ThreadModel thread);
    static native void noteSecondStart(ThreadModel thread);
    static native boolean isKnown(ThreadModel thread);
    static native void join(ThreadModel thread);
    static native boolean tryJoin(ThreadModel thread, long nanos);
    static native String stateOf(ThreadModel thread);
    static native void interrupt(ThreadModel thread, boolean isStarted);
    static native boolean readFlag(ThreadModel thread);
    static native void writeFlag(ThreadModel thread, boolean isInterrupted);
    static native void noteVirtualThread();
    static native int countThreads(int change);
    static native long nextThreadNumber(int series);
    static native void uncaught(Throwable exception);
    static native void exit(int status);
    static native void sleep(long nanos);
    static native long startMillis();
    static native long readClock();
    static native boolean ordersSleeps();
    static native long now();

    // What costs steps only once a run has shown that the program needs it; see Run.requireWatched.
    static native boolean isWatched(Object object, String field);
    static native void requireWatched(Object object, String field);
    static native boolean areQueuesInspected();
    static native void inspectQueues();

    // Classes and objects. A slot's contents travel as a long, whatever they are.
    static native int initializationState(Class<?> type);
    static native void setInitializationState(Class<?> type, int state);
    static native Object initializationLock(Class<?> type);
    static native void initializeSupertypes(Class<?> type);
    static native void runInitializer(Class<?> type);
    static native void noteInitialized(Class<?> type, boolean succeeded);
    static native Object[] enumValues(Object type);
    static native VarHandle fieldHandle(Class<?> type, String name);
    static native Object blank(Class<?> type);
    static native Object blankCopy(Object object);
    static native int slotCount(Object object);
    static native long readSlot(Object object, int slot);
    static native void writeSlot(Object object, int slot, long contents);
    static native int frameCount(Object exception);
    static native int frameLine(Object exception, int frame);
    static native String frameClass(Object exception, int frame);
    static native String frameMethod(Object exception, int frame);
    static native String frameFile(Object exception, int frame);

    // Inputs.
    static native long input(char type, String name);
    static native Object inputArray(Class<?> type, int length, String name, boolean isForString);
    static native void result(long contents, char type);
    static native Object defer(Class<?> type, String name);
    static native Object resolve(Object deferred);
    static native long freshNumber();

    // Text.
    static native String concat(String left, String right);
    static native String format(String format, Object[] arguments);
    static native boolean isFormattedAsText(String format, int position);
    static native void print(String text);
    static native boolean enterConsole(Object stream);
    static native boolean leaveConsole(Object stream);
    static native String hostProperty(String name);
    static native String hostVariable(String name);

    // JUnit tests.
    static native void startTest();
    static native void noteOrderedTest();
    static native void noteInvocationIsLeftOut();
    static native void noteTestIsOver();
    static native boolean needsEarlierTests();
    static native boolean needsAllTests();
    static native boolean needsEarlierInvocations();
    static native void passTest();
    static native void skipTest();
    static native void failTest(String message, Throwable withLine);
    static native boolean hasLineOfUser(Throwable exception);
    static native int chooseInvocation();
    static native Object stateAtRest();
    static native boolean isSameState(Object state, Object other);
    static native void listTest(String name, String className, String methodName, String selector);
    static native void endListing();

    // Gaps. A cut ends the run.
    static native void noteRandom();
    static native void noteOperation(String nounPhrase);
    static native long invent(long figure);
    static native void cutAtOperation(String nounPhrase);
    static native void cutIfCollectionShows();
    static native void cutAtStandardInput();
    static native void cutAtTest(String whyNotRun);
}
