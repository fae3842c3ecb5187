#include "runtime/access/lifetimes.hpp"

#include "runtime/memory/clocks.hpp"
#include "runtime/memory/explanations.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/memory/tags.hpp"

namespace heddle::rt::inline access {
namespace {

/// A thread that is alone cannot race, so it may use new memory at once.
void grant_if_alone(const Object& object) {
  if (!alone() || object.size > page_size || checks_uninitialised_reads() || log_is_open()) return;
  if (!has_contested_cell(object.range())) grant_tags(object.range(), abi::tag_writable);
}

Object& begin_life(Object& block, bool zeroed) {
  block.site = user_site(calling_site());
  if (explaining()) explain_allocation(block);
  if (block.origin == Origin::heap && !alone()) {
    block.birth_rank = current().rank;
    block.birth_tick = current_clock()[current().rank];
  }
  note_progress();
  // Large blocks are new pages, and stay zero so that they cost nothing until used.
  if (!is_large_block(block) || (!zeroed && checks_uninitialised_reads()))
    std::memset(pointer_to(block.address), zeroed ? 0 : abi::fill, block.size);
  if (!zeroed && block.origin == Origin::heap) mark_undefined(block.range());
  grant_if_alone(block);
  return block;
}

}  // namespace

void make_fresh(const Object& local) {
  std::memset(pointer_to(local.address), abi::fill, local.size);
  clear_shadows(local.range());
  mark_undefined(local.range());
  log_birth(local.range());
  grant_if_alone(local);
}

Object& allocate(Word size, Word alignment, Origin origin, bool zeroed) {
  Object* block = new_block(index(current().id), size, alignment, origin);
  if (block == nullptr) cut_run(calling_site(), GapKind::heap_limit);
  return begin_life(*block, zeroed);
}

Object& allocate_again(Object& block, bool zeroed) {
  block = {.address = block.address, .size = block.size, .origin = Origin::heap, .padded = true};
  // Its pages did not go back to the kernel when it was freed.
  if (is_large_block(block) && is_kept_by_image(block)) std::memset(pointer_to(block.address), 0, block.size);
  clear_shadows(block.range());
  mark_defined(block.range());
  return begin_life(block, zeroed);
}

void mark_ended(abi::Site site, Object& object, Life life) {
  if (object.origin == Origin::heap) forbid_section_undo();
  object.life = life;
  object.ended_at = user_site(site);
  object.ended_by = current().id;
  if (explaining() && object.on_heap()) explain_release(site, object);
  if (object.size < layout::megabyte)
    clear_tags(object.range());
  else
    revoke_tags();
}

}  // namespace heddle::rt::inline access
