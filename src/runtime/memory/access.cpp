#include "runtime/memory/access.hpp"

#include "runtime/base/containers.hpp"
#include "runtime/base/layout.hpp"
#include "runtime/core/modules.hpp"
#include "runtime/memory/races.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/memory/tags.hpp"
#include "runtime/symbolic/inputs.hpp"
#include "runtime/sync/section.hpp"
#include "runtime/threads/scheduler.hpp"
#include "runtime/threads/spinning.hpp"

namespace heddle::rt {
namespace {

/// How much of an object one access opens where no race is possible.
constexpr Word neighbourhood = 256;

/// Keeps `accessing_site` set for as long as it lives.
struct Accessing {
  explicit Accessing(abi::Site site) {
    accessing_site = site;
    asm volatile("" ::: "memory");
  }
  ~Accessing() {
    asm volatile("" ::: "memory");
    accessing_site = nullptr;
  }
  Accessing(const Accessing&) = delete;
  Accessing& operator=(const Accessing&) = delete;
};

bool needs_step(Range range) { return !alone() && is_watched(range); }

Event& step_for(abi::Site site, Range range, Use use) {
  return use == Use::read ? take_step(site, step_on(range, EventKind::read, Access::read))
                          : take_step(site, step_on(range, EventKind::write, Access::write));
}

/// For concrete bytes that have just been checked.
void allow_repeats(Range range, const Object* object, std::uint8_t tag) {
  const bool is_constant = object != nullptr && object->origin == Origin::constant;
  if (is_constant || (object != nullptr && alone() && !journal_is_open())) {
    const Word start = std::max(object->address, round_down(range.address, neighbourhood));
    const Range around = {start,
                          std::min(object->range().end(), round_up(range.end(), neighbourhood)) - start};
    if (!has_shadow(around)) return grant_tags(around, is_constant ? abi::tag_readable : abi::tag_writable);
  }
  grant_tags(range, tag);
}

/// Calls `visit(offset, size)` for the aligned pieces, of at most 8 bytes, of a range.
template <class Visit>
void for_each_word(Range range, bool backward, Visit visit) {
  for (Word done = 0; done < range.size;) {
    const Word room = backward ? (range.end() - done - 1) % 8 + 1 : 8 - (range.address + done) % 8;
    const Word size = std::min(room, range.size - done);
    visit(backward ? range.size - done - size : done, size);
    done += size;
  }
}

/// Bulk operations go word by word on watched memory, in an atomic section, and on little memory inside a
/// loop that may spin.
bool goes_by_word(Range range) {
  return needs_step(range) || (in_section() && !alone()) || (journal_is_open() && range.size <= 128);
}

}  // namespace

Bits peek(abi::Site site, Range range) {
  const Accessing accessing(site);
  const auto as = [&]<class T>(T value) -> Bits {
    std::memcpy(&value, pointer_to(range.address), sizeof value);
    return value;
  };
  switch (range.size) {
    case 1: return as(std::uint8_t{});
    case 2: return as(std::uint16_t{});
    case 4: return as(std::uint32_t{});
    case 8: return as(Word{});
    default: {
      Bits value = 0;
      std::memcpy(&value, pointer_to(range.address), range.size);
      return value;
    }
  }
}

void poke(abi::Site site, Range range, Bits value) {
  const Accessing accessing(site);
  void* place = pointer_to(range.address);
  switch (range.size) {
    case 1: std::memcpy(place, &value, 1); break;
    case 2: std::memcpy(place, &value, 2); break;
    case 4: std::memcpy(place, &value, 4); break;
    case 8: std::memcpy(place, &value, 8); break;
    default: std::memcpy(place, &value, range.size);
  }
}

void copy_unchecked(Word to, Word from, Word size) {
  if (any_shadows()) move_shadows(to, from, size);
  std::memmove(pointer_to(to), pointer_to(from), size);
}

abi::Loaded load(abi::Site site, Range range, Word base) {
  Event* step = needs_step(range) ? &step_for(site, range, Use::read) : nullptr;
  const Object* object = check_bounds(site, range, base, Use::read);
  const auto value = static_cast<Word>(peek(site, range));
  Shadow shadow = read_shadow(range);
  check_for_race(site, range, Touching::read, object);
  journal_read(range, value, shadow);
  if (step != nullptr) {
    step->before = step->after = value;
    step->expression = static_cast<NodeId>(shadow);
    if (settings.semantics.fresh_reads && is_recorded(*step))
      shadow = index(step->symbol = new_shared_read(*step, value, 8 * range.size));
  }
  // Until a section ends, nothing else can change what it has read.
  if (shadow == 0 && (step == nullptr || (in_section() && !is_recorded(*step))))
    allow_repeats(range, object, abi::tag_readable);
  return {value, shadow};
}

void store(abi::Site site, Range range, Word base, Word value, Shadow shadow) {
  Event* step = needs_step(range) ? &step_for(site, range, Use::write) : nullptr;
  const Object* object = check_bounds(site, range, base, Use::write);
  value &= static_cast<Word>(mask_of(8 * range.size));
  if (shadow != 0) {
    const NodeId stored = operand(shadow, value, 8 * range.size);
    value = static_cast<Word>(value_of(stored));
    shadow = shadow_of(stored);
  }
  if (step != nullptr || journal_is_open()) {
    const auto old = static_cast<Word>(peek(site, range));
    const Shadow old_shadow = read_shadow(range);
    if (step == nullptr) {
      journal_write(range, old, old_shadow);
    } else {
      journal_shared_write(range, value, shadow);
      step->before = old;
      step->after = value;
      step->expression = static_cast<NodeId>(old_shadow);
      step->stored = static_cast<NodeId>(shadow);
    }
  }
  if (in_section()) log_section_write(range);
  poke(site, range, value);
  write_shadow(range, shadow);
  check_for_race(site, range, Touching::write, object);
  if (step == nullptr && shadow == 0) allow_repeats(range, object, abi::tag_writable);
}

void store_expression(abi::Site site, Word address, NodeId value) {
  const unsigned width = width_of(value);
  for (unsigned low = 0; low < width; low += 64) {
    const NodeId part = extract(value, low, std::min(64U, width - low));
    store(site, {address + low / 8, width_of(part) / 8}, address, static_cast<Word>(value_of(part)),
          shadow_of(part));
  }
}

void copy_bytes(abi::Site site, Word to, Word from, Word size) {
  if (size == 0) return;
  const Range source = {from, size};
  const Range target = {to, size};
  const Object* source_object = check_bounds(site, source, from, Use::read);
  const Object* target_object = check_bounds(site, target, to, Use::write);
  if (goes_by_word(source) || goes_by_word(target))
    return for_each_word(target, to - from < size, [&](Word offset, Word part) {
      const abi::Loaded word = load(site, {from + offset, part}, from);
      store(site, {to + offset, part}, to, word.value, word.shadow);
    });

  note_progress();
  if (source_object == nullptr || target_object == nullptr) {
    // A wild size must fault before the shadows of all that memory are walked.
    peek(site, {source.end() - 1, 1});
    peek(site, {target.end() - 1, 1});
  }
  {
    const Accessing accessing(site);
    copy_unchecked(to, from, size);
  }
  check_for_race(site, source, Touching::read, source_object);
  check_for_race(site, target, Touching::write, target_object);
}

void fill_bytes(abi::Site site, Range range, std::uint8_t byte, Shadow shadow) {
  if (range.size == 0) return;
  const Object* object = check_bounds(site, range, range.address, Use::write);
  if (shadow != 0) {
    for (Word i = 0; i < range.size; i++) store(site, {range.address + i, 1}, range.address, byte, shadow);
    return;
  }
  if (goes_by_word(range))
    return for_each_word(range, false, [&](Word offset, Word part) {
      store(site, {range.address + offset, part}, range.address, ~Word{0} / 0xff * byte, 0);
    });

  note_progress();
  {
    const Accessing accessing(site);
    std::memset(pointer_to(range.address), byte, range.size);
  }
  clear_shadows(range);
  check_for_race(site, range, Touching::write, object);
}

void end_life(abi::Site site, Object& object, Life life) {
  check_for_race(site, object.range(), Touching::destruction, &object);
  if (object.origin == Origin::heap) forbid_section_undo();
  object.life = life;
  object.ended_at = user_site(site);
  object.ended_by = current->id;
  if (object.size < layout::megabyte)
    clear_tags(object.range());
  else
    revoke_tags();
}

void await_end_of_life(abi::Site site, const Object& object) {
  if (needs_step(object.range())) step_for(site, object.range(), Use::write);
}

}  // namespace heddle::rt
