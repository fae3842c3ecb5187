package heddle.models;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** {@code System.out} and {@code System.err}. The machine decides whether printing takes the stream's monitor. */
final class Console extends PrintStream {
    /** This constructor never runs, which saves loading the charsets. */
    private Console() {
        super(OutputStream.nullOutputStream());
    }

    void lock() {
        if (Vm.enterConsole(this)) {
            Vm.lock(this, 1);
        }
    }

    void unlock() {
        if (Vm.leaveConsole(this)) {
            Vm.unlock(this, 1);
        }
    }

    /** From Java 18, a writer asks the stream that it wraps. */
    public Charset charset() {
        return StandardCharsets.UTF_8;
    }

    @Override
    public void write(int value) {
        print((char) value);
    }

    @Override
    public void write(byte[] bytes, int start, int length) {
        print(new String(bytes, start, length, charset()));
    }

    @Override
    public void flush() {
        // Nothing is buffered.
        lock();
        unlock();
    }

    @Override
    public void close() {
        Vm.cutAtOperation("the closing of standard output");
    }

    @Override
    public void print(Object value) {
        String text = Text.append("", value);
        lock();
        Vm.print(text);
        unlock();
    }

    @Override
    public void print(String value) {
        print((Object) value);
    }

    @Override
    public void print(boolean value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(char value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(char[] value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(int value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(long value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(float value) {
        print(String.valueOf(value));
    }

    @Override
    public void print(double value) {
        print(String.valueOf(value));
    }

    @Override
    public void println() {
        print("\n");
    }

    @Override
    public void println(Object value) {
        String text = Text.append("", value);
        lock();
        Vm.print(text);
        println();
        unlock();
    }

    @Override
    public void println(String value) {
        println((Object) value);
    }

    @Override
    public void println(boolean value) {
        println(String.valueOf(value));
    }

    @Override
    public void println(char value) {
        println(String.valueOf(value));
    }

    @Override
    public void println(char[] value) {
        println(String.valueOf(value));
    }

    @Override
    public void println(int value) {
        println(String.valueOf(value));
    }

    @Override
    public void println(long value) {
        println(String.valueOf(value));
    }

    @Override
    public void println(float value) {
        println(String.valueOf(value));
    }

    @Override
    public void println(double value) {
        println(String.valueOf(value));
    }

    @Override
    public PrintStream format(String format, Object... arguments) {
        return format(null, format, arguments);
    }

    @Override
    public PrintStream format(Locale locale, String format, Object... arguments) {
        // Unlike print, this calls toString under the monitor.
        lock();
        try {
            print(Text.format(locale, format, arguments));
        } finally {
            unlock();
        }
        return this;
    }
}
