package heddle.wire;

import java.nio.ByteBuffer;

/**
 * An unsigned member of a C++ struct. Each method takes the position at which the struct starts. Of a member
 * that is wider than a long, only the low eight bytes are used.
 */
record Member(int offset, int size) {
    long getLong(ByteBuffer bytes, int struct) {
        int position = struct + offset;
        return switch (size) {
            case Byte.BYTES -> Byte.toUnsignedLong(bytes.get(position));
            case Short.BYTES -> Short.toUnsignedLong(bytes.getShort(position));
            case Integer.BYTES -> Integer.toUnsignedLong(bytes.getInt(position));
            default -> bytes.getLong(position);
        };
    }

    int getInt(ByteBuffer bytes, int struct) {
        return (int) getLong(bytes, struct);
    }

    boolean getBoolean(ByteBuffer bytes, int struct) {
        return getLong(bytes, struct) != 0;
    }

    /** For a {@code ThreadId}, whose {@code none} has every bit set and so becomes {@link Event#NONE}. */
    int getThread(ByteBuffer bytes, int struct) {
        return bytes.getShort(struct + offset);
    }

    void put(ByteBuffer bytes, int struct, long value) {
        int position = struct + offset;
        switch (size) {
            case Byte.BYTES -> bytes.put(position, (byte) value);
            case Short.BYTES -> bytes.putShort(position, (short) value);
            case Integer.BYTES -> bytes.putInt(position, (int) value);
            default -> bytes.putLong(position, value);
        }
    }

    void put(ByteBuffer bytes, int struct, boolean truth) {
        put(bytes, struct, truth ? 1 : 0);
    }
}
