package heddle.models;

import java.util.Arrays;

/** The machine sums a copy of the bytes. Making that reads them, and so can race. */
@ModelOf("java.util.zip.CRC32")
class CRC32Model {
    private static int updateBytes0(int sum, byte[] bytes, int start, int length) {
        return Jvm.crc32(sum, Arrays.copyOfRange(bytes, start, start + length));
    }

    private static int update(int sum, int value) {
        return Jvm.crc32(sum, new byte[] {(byte) value});
    }

    private static int updateByteBuffer0(int sum, long address, int start, int length) {
        return Jvm.crc32(sum, RawMemory.read(address + start, length));
    }
}
