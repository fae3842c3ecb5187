package heddle.wire;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;

/** One {@code wire::List} of the channel, mapped by itself since a buffer cannot span the whole. */
final class WireList {
    final ByteBuffer bytes;
    final int capacity;
    private final int first;
    private final int stride;

    WireList(FileChannel file, String name) throws IOException {
        capacity = Layout.of(name + ".capacity");
        first = Layout.of(name + ".items");
        stride = Layout.of(name + ".stride");
        bytes = file.map(FileChannel.MapMode.READ_WRITE, Layout.offset(name), first + (long) capacity * stride)
                .order(ByteOrder.nativeOrder());
    }

    int size() {
        return bytes.getInt(0);
    }

    void clear() {
        bytes.putInt(0, 0);
    }

    int room() {
        return capacity - size();
    }

    /** Where an item starts in {@link #bytes}. */
    int at(int position) {
        return first + position * stride;
    }

    /** Adds an item of zeros, and returns where it starts. */
    int push() {
        int start = at(size());
        bytes.putInt(0, size() + 1);
        int filled = 0;
        for (; filled + Long.BYTES <= stride; filled += Long.BYTES) {
            bytes.putLong(start + filled, 0);
        }
        for (; filled < stride; filled++) {
            bytes.put(start + filled, (byte) 0);
        }
        return start;
    }

    void append(byte[] items) {
        bytes.put(at(size()), items);
        bytes.putInt(0, size() + items.length);
    }

    /** For a list of unsigned numbers of two or four bytes. */
    int[] numbers() {
        int[] numbers = new int[size()];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = stride == Character.BYTES ? bytes.getChar(at(i)) : bytes.getInt(at(i));
        }
        return numbers;
    }
}
