package heddle.natives;

import heddle.vm.Call;
import heddle.vm.Intrinsic;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/**
 * Checksums and compression, by the zlib of the JVM that heddle runs on.
 *
 * <p>A stream's state cannot be copied, yet runs go back to earlier ones. So a state is the list of the calls that led to
 * it, and those are made again whenever the stream has moved on since.
 */
final class ZipNatives {
    /** One call, and the state after it. */
    private record State(Zlib stream, State earlier, Consumer<Zlib> call) {}

    /** An inflater or a deflater, with what its last call did. */
    private static final class Zlib {
        Inflater inflater;
        Deflater deflater;
        State latest;
        byte[] output;
        int consumed;
        String error;
    }

    private static final int CRC_POLYNOMIAL = 0xedb88320;
    private static final int ADLER_MODULUS = 65521;
    /** The mode of flushing that ends the stream. */
    private static final int FINISH = 4;
    // How Deflater packs new parameters, and how both classes pack a result.
    private static final int STRATEGY_MASK = 3;
    private static final int LEVEL_SHIFT = 3;
    private static final int WRITTEN_SHIFT = 31;
    private static final long FINISHED = 1L << 62;
    private static final long NEEDS_DICTIONARY = 1L << 63;
    // The slots of the later parameters of zipRun.
    private static final int FLUSH = 3;
    private static final int PARAMETERS = 4;

    private ZipNatives() {}

    /** By the class's simple name and the method's. */
    static Intrinsic find(String name) {
        return switch (name) {
            case "Jvm.crc32" -> call -> call.give(crc(call.rawInt(0), summed(call)));
            case "Jvm.adler32" -> call -> call.give(adler(call.rawInt(0), summed(call)));
            case "Jvm.zipOpen" -> ZipNatives::open;
            case "Jvm.zipRun" -> ZipNatives::run;
            case "Jvm.zipReset" -> call -> advance(call, ZipNatives::reset);
            case "Jvm.zipDictionary" -> ZipNatives::setDictionary;
            case "Jvm.zipOutput" -> call -> call.give(streamAt(call).output);
            case "Jvm.zipError" -> call -> call.give(streamAt(call).error);
            case "Jvm.zipResult" -> call -> call.give(resultOf(streamAt(call)));
            case "Jvm.zipAdler" -> call -> {
                Zlib stream = streamAt(call);
                call.give(stream.inflater != null ? stream.inflater.getAdler() : stream.deflater.getAdler());
            };
            default -> null;
        };
    }

    private static byte[] summed(Call call) {
        if (call.ref(0) != null) {
            call.run.symbols.noteLostInput(call.method.toString());
        }
        return call.bytes(1, 0, call.object(1).length());
    }

    private static int crc(int start, byte[] bytes) {
        int crc = ~start;
        for (byte each : bytes) {
            crc ^= Byte.toUnsignedInt(each);
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                crc = crc >>> 1 ^ -(crc & 1) & CRC_POLYNOMIAL;
            }
        }
        return ~crc;
    }

    private static int adler(int start, byte[] bytes) {
        int low = (char) start;
        int high = start >>> Short.SIZE;
        for (byte each : bytes) {
            low = (low + Byte.toUnsignedInt(each)) % ADLER_MODULUS;
            high = (high + low) % ADLER_MODULUS;
        }
        return high << Short.SIZE | low;
    }

    private static void open(Call call) {
        boolean inflates = call.rawBoolean(0);
        boolean isRaw = call.concretized(1) != 0;
        int level = (int) call.concretized(2);
        give(call, new State(new Zlib(), null, stream -> {
            stream.inflater = inflates ? new Inflater(isRaw) : null;
            stream.deflater = inflates ? null : new Deflater(level, isRaw);
        }));
    }

    private static void give(Call call, State state) {
        call.give(ObjectNatives.opaque(call, "java/lang/Object", state));
    }

    /** Gives the state that follows the one in the first argument. */
    private static void advance(Call call, Consumer<Zlib> step) {
        State earlier = (State) call.object(0).peer;
        give(call, new State(earlier.stream(), earlier, step));
    }

    /** The stream, in the state that the first argument stands for. */
    private static Zlib streamAt(Call call) {
        State wanted = (State) call.object(0).peer;
        Zlib stream = wanted.stream();
        Deque<State> due = new ArrayDeque<>();
        for (State state = wanted; state != null && state != stream.latest; state = state.earlier()) {
            due.push(state);
        }
        for (State state : due) {
            state.call().accept(stream);
        }
        stream.latest = wanted;
        return stream;
    }

    private static void reset(Zlib stream) {
        if (stream.inflater != null) {
            stream.inflater.reset();
        } else {
            stream.deflater.reset();
        }
    }

    private static void setDictionary(Call call) {
        byte[] dictionary = call.bytes(1, 0, call.object(1).length());
        advance(call, stream -> {
            try {
                stream.error = null;
                if (stream.inflater != null) {
                    stream.inflater.setDictionary(dictionary);
                } else {
                    stream.deflater.setDictionary(dictionary);
                }
            } catch (IllegalArgumentException e) {
                stream.error = String.valueOf(e.getMessage());
            }
        });
    }

    private static void run(Call call) {
        byte[] input = call.bytes(1, 0, call.object(1).length());
        int room = (int) call.concretized(2);
        int flush = (int) call.concretized(FLUSH);
        int parameters = (int) call.concretized(PARAMETERS);
        advance(call, stream -> {
            ByteBuffer in = ByteBuffer.wrap(input);
            ByteBuffer out = ByteBuffer.allocate(room);
            stream.error = null;
            if (stream.inflater != null) {
                inflate(stream, in, out);
            } else {
                deflate(stream.deflater, in, out, flush, parameters);
            }
            stream.consumed = in.position();
            stream.output = Arrays.copyOf(out.array(), out.position());
        });
    }

    private static void inflate(Zlib stream, ByteBuffer in, ByteBuffer out) {
        try {
            stream.inflater.setInput(in);
            stream.inflater.inflate(out);
        } catch (DataFormatException e) {
            stream.error = String.valueOf(e.getMessage());
        }
    }

    private static void deflate(Deflater deflater, ByteBuffer in, ByteBuffer out, int flush, int parameters) {
        if (parameters != 0) {
            deflater.setStrategy(parameters >> 1 & STRATEGY_MASK);
            deflater.setLevel(parameters >> LEVEL_SHIFT);
        }
        if (flush == FINISH) {
            deflater.finish();
        }
        deflater.setInput(in);
        deflater.deflate(out, flush == FINISH ? Deflater.NO_FLUSH : flush);
    }

    private static long resultOf(Zlib stream) {
        boolean isFinished = stream.inflater != null ? stream.inflater.finished() : stream.deflater.finished();
        boolean needsDictionary = stream.inflater != null && stream.inflater.needsDictionary();
        return stream.consumed | (long) stream.output.length << WRITTEN_SHIFT | (isFinished ? FINISHED : 0)
                | (needsDictionary ? NEEDS_DICTIONARY : 0);
    }
}
