#include "runtime/memory/release_sequences.hpp"

#include <bit>

#include "runtime/memory/lines.hpp"

namespace heddle::rt::inline memory {

void read_release_sequences(Range range, MemoryOrder order) {
  Clock& learner = learner_for(order);
  // Atomics of different sizes can overlap, so a read learns from each write that began nearby and reaches
  // it.
  const Word first = round_down(range.address, sizeof(Bits));
  for_each_line({first, range.end() - first}, [&](const Line& line, Word bytes) {
    for (Word starts = line.atomic_starts & bytes; starts != 0; starts &= starts - 1) {
      const Word start = line.address + std::countr_zero(starts);
      const ReleaseSequences::Sequence& sequence = part<ReleaseSequences>().sequences[start];
      if (range.overlaps({start, sequence.size})) learner.join(sequence.clock);
    }
  });
}

Clock& write_release_sequence(Range range, bool continues) {
  line_at(range.address).atomic_starts |= bit_in_line(range.address);
  ReleaseSequences::Sequence& sequence = part<ReleaseSequences>().sequences[range.address];
  if (!continues && range.size >= sequence.size) sequence.clock.clear();
  sequence.size = std::max(sequence.size, range.size);
  return sequence.clock;
}

}  // namespace heddle::rt::inline memory
