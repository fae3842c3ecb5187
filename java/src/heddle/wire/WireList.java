package heddle.wire;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;

/** One {@code wire::List} of the channel. Each is mapped by itself, since one buffer cannot span the channel. */
final class WireList {
    /** Makes a value of the item that starts at a position. */
    interface Reader<T> {
        T read(ByteBuffer bytes, int item);
    }

    private static final int SIZE_OFFSET = 0;

    final ByteBuffer bytes;
    final int capacity;
    private final int firstItem;
    private final int stride;

    WireList(FileChannel file, String name) throws IOException {
        capacity = Layout.number(name + ".capacity");
        firstItem = Layout.number(name + ".items");
        stride = Layout.number(name + ".stride");
        bytes = Channel.map(file, Layout.offset(name), firstItem + (long) capacity * stride);
    }

    int size() {
        return bytes.getInt(SIZE_OFFSET);
    }

    void clear() {
        bytes.putInt(SIZE_OFFSET, 0);
    }

    int room() {
        return capacity - size();
    }

    /** Where an item starts in {@link #bytes}. */
    int positionOf(int index) {
        return firstItem + index * stride;
    }

    /** Adds an item of zeros, and returns its position. */
    int push() {
        int item = positionOf(size());
        bytes.putInt(SIZE_OFFSET, size() + 1);
        int filled = 0;
        for (; filled + Long.BYTES <= stride; filled += Long.BYTES) {
            bytes.putLong(item + filled, 0);
        }
        for (; filled < stride; filled++) {
            bytes.put(item + filled, (byte) 0);
        }
        return item;
    }

    /** For a list of bytes. */
    void append(byte[] items) {
        bytes.put(positionOf(size()), items);
        bytes.putInt(SIZE_OFFSET, size() + items.length);
    }

    <T> List<T> toList(Reader<T> reader) {
        List<T> items = new ArrayList<>(size());
        for (int i = 0; i < size(); i++) {
            items.add(reader.read(bytes, positionOf(i)));
        }
        return items;
    }

    /** For a list of unsigned numbers. */
    int[] toNumbers() {
        return column(new Member(0, stride));
    }

    /** One member of each item. */
    int[] column(Member member) {
        int[] numbers = new int[size()];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = member.getInt(bytes, positionOf(i));
        }
        return numbers;
    }
}
