package heddle.models;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.PrintStream;
import java.util.Objects;

/** Stack traces, from what the machine noted when the exception was made. Unlike the JDK's, these methods take no lock. */
@ModelOf("java.lang.Throwable")
class ThrowableModel {
    // The JDK's own. The trace is unassigned while the machine's stands, and null if it is not writable.
    private static StackTraceElement[] UNASSIGNED_STACK;
    private StackTraceElement[] stackTrace;

    private native Throwable fillInStackTrace(int unused);
    private native void realWriteObject(ObjectOutputStream stream) throws IOException;

    public Throwable fillInStackTrace() {
        if (stackTrace != null) {
            fillInStackTrace(0);
            stackTrace = UNASSIGNED_STACK;
        }
        return (Throwable) (Object) this;
    }

    private StackTraceElement[] getOurStackTrace() {
        if (stackTrace != UNASSIGNED_STACK) {
            return stackTrace != null ? stackTrace : UNASSIGNED_STACK;
        }
        StackTraceElement[] trace = new StackTraceElement[Vm.frameCount(this)];
        for (int i = 0; i < trace.length; i++) {
            trace[i] = StackTraceElementModel.ofFrame((Throwable) (Object) this, i);
        }
        return trace;
    }

    public void setStackTrace(StackTraceElement[] trace) {
        StackTraceElement[] copy = trace.clone();
        for (StackTraceElement element : copy) {
            Objects.requireNonNull(element);
        }
        if (stackTrace != null) {
            stackTrace = copy;
        }
    }

    private void writeObject(ObjectOutputStream stream) throws IOException {
        setStackTrace(getOurStackTrace());
        realWriteObject(stream);
    }

    public native void printStackTrace(PrintStream stream);

    public void printStackTrace() {
        PrintStream stream = System.err;
        if (Jvm.overridesPrinting(this) || !(stream instanceof Console console)) {
            printStackTrace(stream);
            return;
        }
        console.lock();
        try {
            console.println(this);
        } finally {
            console.unlock();
        }
    }
}
