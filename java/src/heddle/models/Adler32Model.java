package heddle.models;

import java.util.Arrays;

/** The machine sums a copy of the bytes. Making that reads them, and so can race. */
@ModelOf("java.util.zip.Adler32")
class Adler32Model {
    private static int updateBytes(int sum, byte[] bytes, int start, int length) {
        return Jvm.adler32(sum, Arrays.copyOfRange(bytes, start, start + length));
    }

    private static int update(int sum, int value) {
        return Jvm.adler32(sum, new byte[] {(byte) value});
    }

    private static int updateByteBuffer(int sum, long address, int start, int length) {
        return Jvm.adler32(sum, RawMemory.read(address + start, length));
    }
}
