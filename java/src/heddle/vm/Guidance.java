package heddle.vm;

import heddle.wire.Channel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Reads {@code Test::guidance}, whose layout src/trace/guidance.hpp gives. */
final class Guidance {
    /** A thread is to enter a block, or to get through it, so many times. */
    record Leg(int block, boolean arrives, int thread, int rounds, int table, int stretches) {}

    static final long AT_GOAL = 0;
    static final long HOPELESS = 0xffff_ffffL;
    static final int ANY_THREAD = 0xffff;
    static final int SAME_THREAD = Channel.constant("guidance::same_thread");

    final int patience;
    final List<Leg> legs = new ArrayList<>();
    /** The blocks of the legs, and the marks. */
    final BitSet observed = new BitSet();
    private final int[] words;

    Guidance(int[] words) {
        this.words = words;
        patience = word(0, "Header.patience");
        int at = Channel.constant("guidance::Header") / Integer.BYTES;
        for (int left = word(0, "Header.legs"); left > 0; left--) {
            legs.add(new Leg(word(at, "Leg.block"), word(at, "Leg.aim") == Channel.constant("guidance::Aim.arrive"),
                    word(at, "Leg.thread"), word(at, "Leg.rounds"), word(at, "Leg.table"), word(at, "Leg.stretches")));
            observed.set(word(at, "Leg.block"));
            at += Channel.constant("guidance::Leg") / Integer.BYTES;
        }
        for (int left = word(0, "Header.marks"); left > 0; left--) {
            observed.set(words[at++]);
        }
    }

    private int word(int record, String field) {
        return words[record + Channel.constant("guidance::" + field) / Integer.BYTES];
    }

    /** The lowest rank of the sites that the thread is in. A stretch is its first site, then its rank. */
    long rankOf(VmThread thread, Leg leg) {
        long best = HOPELESS;
        for (int site : thread.stack()) {
            int low = 0;
            for (int high = leg.stretches(); high - low > 1;) {
                int middle = (low + high) >>> 1;
                boolean isBefore = words[leg.table() + 2 * middle] <= site;
                low = isBefore ? middle : low;
                high = isBefore ? high : middle;
            }
            best = Math.min(best, Integer.toUnsignedLong(words[leg.table() + 2 * low + 1]));
        }
        return best;
    }
}
