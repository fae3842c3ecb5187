package heddle.debug;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.function.Consumer;

/** A JDWP command as it is read, and its reply as it is written. Every id takes eight bytes. */
final class Packet {
    /** The command cannot be answered; the code is one of JDWP's errors. */
    static final class Refusal extends RuntimeException {
        static final int INVALID_OBJECT = 20;
        static final int NOT_IMPLEMENTED = 99;
        static final int ABSENT_INFORMATION = 101;
        private static final long serialVersionUID = 1;

        final int code;

        Refusal(int code) {
            this.code = code;
        }
    }

    static final long NULL_ID = 0;

    final ByteBuffer in;
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    Packet(byte[] data) {
        in = ByteBuffer.wrap(data);
    }

    /** An event, which has nothing to read. */
    Packet() {
        this(new byte[0]);
    }

    String readString() {
        byte[] bytes = new byte[in.getInt()];
        in.get(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    Packet number(long value, int bytes) {
        for (int left = bytes - 1; left >= 0; left--) {
            out.write((int) (value >> Byte.SIZE * left));
        }
        return this;
    }

    Packet tag(int value) {
        return number(value, Byte.BYTES);
    }

    Packet integer(int value) {
        return number(value, Integer.BYTES);
    }

    Packet id(long value) {
        return number(value, Long.BYTES);
    }

    Packet string(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        integer(bytes.length);
        out.writeBytes(bytes);
        return this;
    }

    Packet zeros(int count) {
        out.writeBytes(new byte[count]);
        return this;
    }

    <T> void list(Collection<T> items, Consumer<T> each) {
        integer(items.size());
        items.forEach(each);
    }

    byte[] written() {
        return out.toByteArray();
    }
}
