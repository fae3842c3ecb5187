// The entry points for locals that get new memory whenever their block is entered.
#include <cstdlib>

#include "runtime/abi.hpp"
#include "runtime/access/lifetimes.hpp"
#include "runtime/access/locals.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/base/process.hpp"

using namespace heddle;
using namespace heddle::rt;

void* abi::__heddle_renew(void* local, Word alignment) {
  return running() ? renew_local(address_of(local), alignment) : local;
}

HEDDLE_EXPORT void* __heddle_begin_coroutine_local(Word size, Word alignment) {
  if (running()) return begin_coroutine_local(size, alignment);
  return std::aligned_alloc(alignment, round_up(size, alignment));
}

HEDDLE_EXPORT void __heddle_end_coroutine_local(void* local) {
  if (running())
    leave_scope(calling_site(), address_of(local));
  else
    std::free(local);
}
