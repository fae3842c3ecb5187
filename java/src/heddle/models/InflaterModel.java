package heddle.models;

import java.util.Arrays;
import java.util.zip.DataFormatException;

/** Its natives, on a {@link ZipStream}. */
@ModelOf("java.util.zip.Inflater")
class InflaterModel {
    // The JDK's own: how far a call got before it met damaged data.
    private int inputConsumed;
    private int outputConsumed;

    private static long init(boolean isRaw) {
        return ZipStream.open(true, isRaw, 0);
    }

    private static void reset(long stream) {
        ZipStream.Table.at(stream).reset();
    }

    private static void end(long stream) {
        // Memory never runs out.
    }

    private static int getAdler(long stream) {
        return Jvm.zipAdler(ZipStream.Table.at(stream).state);
    }

    private static void setDictionary(long stream, byte[] bytes, int start, int length) {
        ZipStream.Table.at(stream).setDictionary(Arrays.copyOfRange(bytes, start, start + length));
    }

    private static void setDictionaryBuffer(long stream, long address, int length) {
        ZipStream.Table.at(stream).setDictionary(RawMemory.read(address, length));
    }

    private long run(long number, byte[] input, Object base, long offset, int room) throws DataFormatException {
        ZipStream stream = ZipStream.Table.at(number);
        try {
            return stream.run(input, base, offset, room, 0, 0);
        } catch (DataFormatException e) {
            inputConsumed = (int) Jvm.zipResult(stream.state) & Integer.MAX_VALUE;
            outputConsumed = Jvm.zipOutput(stream.state).length;
            throw e;
        }
    }

    private long inflateBytesBytes(long stream, byte[] input, int start, int length,
            byte[] output, int position, int room) throws DataFormatException {
        return run(stream, Arrays.copyOfRange(input, start, start + length),
                output, RawMemory.FIRST_OFFSET + position, room);
    }

    private long inflateBytesBuffer(long stream, byte[] input, int start, int length,
            long output, int room) throws DataFormatException {
        return run(stream, Arrays.copyOfRange(input, start, start + length), null, output, room);
    }

    private long inflateBufferBytes(long stream, long input, int length,
            byte[] output, int position, int room) throws DataFormatException {
        return run(stream, RawMemory.read(input, length),
                output, RawMemory.FIRST_OFFSET + position, room);
    }

    private long inflateBufferBuffer(long stream, long input, int length,
            long output, int room) throws DataFormatException {
        return run(stream, RawMemory.read(input, length), null, output, room);
    }
}
