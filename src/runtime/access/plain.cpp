#include "runtime/access/plain.hpp"

#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline access {
namespace {

/// Inside a loop that may spin, a bulk operation on up to this many bytes is logged word by word.
constexpr Word max_logged_bytes = 128;

HEDDLE_INLINE Effect plain_access(EventKind kind, Range range, Mode mode, Word base) {
  return {.kind = kind,
          .visibility = Visibility::if_watched,
          .accesses = {Use{.where = {Space::memory, range}, .mode = mode, .base = base}}};
}

Use buffer(Range range, Mode mode) { return {{Space::buffer, range}, mode}; }

/// Calls `visit(offset, size)` for the aligned pieces, of at most a word, of a range.
template <class Visit>
void for_each_word(Range range, bool backward, Visit visit) {
  constexpr Word word = sizeof(Word);
  for (Word done = 0; done < range.size;) {
    const Word room = backward ? (range.end() - done - 1) % word + 1 : word - (range.address + done) % word;
    const Word size = std::min(room, range.size - done);
    visit(backward ? range.size - done - size : done, size);
    done += size;
  }
}

/// Whether a bulk operation is made of ordinary loads and stores, each of which may be a step or be logged.
bool goes_by_word(Range range) {
  if (!alone() && (is_watched(range) || in_section())) return true;
  return log_is_open() && range.size <= max_logged_bytes;
}

}  // namespace

Value load(abi::Site site, Range range, Word base) {
  Value value;
  perform(site, plain_access(EventKind::read, range, Mode::read, base),
          [&](Operation& operation) { value = operation.read(); });
  return value;
}

void store(abi::Site site, Range range, Word base, Value value) {
  perform(site, plain_access(EventKind::write, range, Mode::write, base), [&](Operation& operation) {
    operation.write(Value::from_register(value.bits, value.shadow, 8 * range.size));
  });
}

void store_expression(abi::Site site, Word address, NodeId value) {
  const unsigned width = width_of(value);
  for (unsigned low = 0; low < width; low += word_width) {
    const NodeId word = extract(value, low, std::min(word_width, width - low));
    store(site, {address + low / 8, width_of(word) / 8}, address, Value::of(word));
  }
}

void copy_bytes(abi::Site site, Word to, Word from, Word size, Overlap overlap) {
  if (size == 0) return;
  const Range source = {from, size};
  const Range target = {to, size};
  // The run goes on as if with `memmove`, which is only one of the things that a real `memcpy` may do.
  if (overlap == Overlap::undefined && to != from && source.overlaps(target))
    add_gap(site, GapKind::not_followed,
            {"an undefined copy between overlapping bytes, which needs memmove"});
  if (goes_by_word(source) || goes_by_word(target)) {
    // An overrun is reported for the whole copy, not for its first stray word.
    check_bounds(site, source, from, Access::read);
    check_bounds(site, target, to, Access::write);
    const bool backward = to - from < size;
    for_each_word(target, backward, [&](Word offset, Word count) {
      const Value word = load(site, {from + offset, count}, from);
      store(site, {to + offset, count}, to, word);
    });
    return;
  }

  const Effect effect = {.visibility = Visibility::never,
                         .accesses = {buffer(source, Mode::read), buffer(target, Mode::write)}};
  perform(site, effect, [&](Operation& /*operation*/) {
    // A wild size must fault before the shadows of all that memory are walked.
    probe(site, source.end() - 1);
    probe(site, target.end() - 1);
    move_bytes(site, to, from, size);
  });
}

void fill_bytes(abi::Site site, Range range, Value byte) {
  if (range.size == 0) return;
  const auto bits = static_cast<std::uint8_t>(byte.bits);
  if (byte.shadow == 0 && !goes_by_word(range)) {
    const Effect effect = {.visibility = Visibility::never, .accesses = {buffer(range, Mode::write)}};
    perform(site, effect, [&](Operation& /*operation*/) { set_bytes(site, range, bits); });
    return;
  }

  check_bounds(site, range, range.address, Access::write);
  if (byte.shadow != 0) {
    for (Word i = 0; i < range.size; i++) store(site, {range.address + i, 1}, range.address, byte);
    return;
  }
  const Word repeated = ~Word{0} / UINT8_MAX * bits;
  for_each_word(range, false, [&](Word offset, Word count) {
    store(site, {range.address + offset, count}, range.address, {repeated});
  });
}

void access_buffer(Range range, Mode mode) {
  perform(calling_site(), {.visibility = Visibility::never, .accesses = {buffer(range, mode)}});
}

}  // namespace heddle::rt::inline access
