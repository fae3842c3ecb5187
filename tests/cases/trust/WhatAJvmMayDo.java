// A JVM has a small stack, threads of its own and a collector.
// CASE: --entry recurses => verified assuming:stack
// CASE: --entry asksForId => verified assuming:ids
// CASE: --entry expectsCollection => inconclusive reason:collection
// CASE: => verified
import java.lang.ref.WeakReference;
import java.util.Arrays;

public class WhatAJvmMayDo {
    static int calls;

    static StackTraceElement[] traceAt(int depth) {
        return depth == 0 ? new Throwable().getStackTrace() : traceAt(depth - 1);
    }

    static void recurses() {
        assert traceAt(30_000).length == 1024;
    }

    static long asksForId() {
        return Thread.currentThread().getId();
    }

    static void expectsCollection() {
        WeakReference<Object> listener = new WeakReference<>(new Object());
        System.gc();
        assert listener.get() == null;
    }

    @Override
    public String toString() {
        calls++;
        return "text";
    }

    public static void main(String[] args) {
        assert Arrays.stream(traceAt(80)).anyMatch(frame -> frame.getMethodName().equals("main"));

        Object held = new WhatAJvmMayDo();
        WeakReference<Object> weak = new WeakReference<>(held);
        System.gc();
        assert weak.get() == held;

        assert String.format("%b %s %<s", held, held, held).equals("true text text") && calls == 2;
    }
}
