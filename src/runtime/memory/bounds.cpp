#include "runtime/memory/bounds.hpp"

#include "runtime/core/failures.hpp"
#include "runtime/memory/races.hpp"
#include "runtime/symbolic/input_graph.hpp"
#include "runtime/threads/scheduler.hpp"

namespace heddle::rt {
namespace {

const char* word_for(Use use) { return use == Use::read ? "read" : "write"; }
const char* plural(Word count) { return count == 1 ? "" : "s"; }

const char* word_for(const Object& object) {
  return object.on_heap()                 ? "heap block"
         : object.origin == Origin::local ? "local variable"
                                          : "global variable";
}

const char* fate_of(const Object& object) {
  if (object.on_heap()) return "that has been freed";
  return object.life == Life::out_of_scope ? "that is out of scope" : "whose function has returned";
}

}  // namespace

void watch_dead_object(const Object& object, Range range) {
  if (!alone() && object.ended_by != current->id && !is_watched(range))
    add_racing({stable_name(range.address), range.size});
}

void fail_on_access(abi::Site site, const Object& object, Range range, Use use) {
  excuse_overrun(site, object);
  const bool dead = object.life != Life::alive;
  Failure& failure =
      dead ? report(FindingKind::use_after_free, site, "%s of %lu byte%s in a %s %s", word_for(use),
                    range.size, plural(range.size), word_for(object), fate_of(object))
           : report(FindingKind::out_of_bounds, site, "%s of %lu byte%s at offset %ld of a %s of %lu byte%s",
                    word_for(use), range.size, plural(range.size),
                    static_cast<long>(range.address - object.address), word_for(object), object.size,
                    plural(object.size));
  failure.object = object.site;
  if (dead) {
    failure.other_site = object.ended_at;
    failure.other_thread = object.ended_by;
    watch_dead_object(object, range);
  }
  stop_after(failure);
}

Object* check_bounds(abi::Site site, Range range, Word base, Use use) {
  Object* near = object_before(range.address);
  const bool inside = near != nullptr && near->contains(range);
  if (inside && near->life == Life::alive && base - near->address <= near->size) return near;

  if (is_near_null(range.address))
    fail(FindingKind::null_dereference, site, "%s of %lu byte%s through a null pointer", word_for(use),
         range.size, plural(range.size));
  // The end of an object that has no padding can be the start of the next.
  const Object* meant = object_meant_by(base);
  const bool ambiguous = inside && !near->padded && base == near->range().end();
  if (meant != nullptr && !ambiguous) fail_on_access(site, *meant, range, use);
  if (inside && near->life == Life::alive) return near;

  const bool in_padding =
      near != nullptr && near->padded && range.address - near->address < near->size + abi::global_padding;
  if (in_padding || (near != nullptr && in_managed_memory(range.address)))
    fail_on_access(site, *near, range, use);
  if (in_managed_memory(range.address))
    fail(FindingKind::out_of_bounds, site, "%s of %lu byte%s outside every object", word_for(use), range.size,
         plural(range.size));
  return nullptr;
}

}  // namespace heddle::rt
