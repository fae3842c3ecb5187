#include "runtime/entry/allocators.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

#include "runtime/base/modules.hpp"

// These exist only if the program links the C++ library. Only their addresses matter.
extern "C" {
[[gnu::weak]] void _Znwm();
[[gnu::weak]] void _ZnwmRKSt9nothrow_t();
[[gnu::weak]] void _ZnwmSt11align_val_t();
[[gnu::weak]] void _ZnwmSt11align_val_tRKSt9nothrow_t();
[[gnu::weak]] void _Znam();
[[gnu::weak]] void _ZnamRKSt9nothrow_t();
[[gnu::weak]] void _ZnamSt11align_val_t();
[[gnu::weak]] void _ZnamSt11align_val_tRKSt9nothrow_t();
[[gnu::weak]] void _ZdlPv();
[[gnu::weak]] void _ZdlPvm();
[[gnu::weak]] void _ZdlPvRKSt9nothrow_t();
[[gnu::weak]] void _ZdlPvSt11align_val_t();
[[gnu::weak]] void _ZdlPvmSt11align_val_t();
[[gnu::weak]] void _ZdlPvSt11align_val_tRKSt9nothrow_t();
[[gnu::weak]] void _ZdaPv();
[[gnu::weak]] void _ZdaPvm();
[[gnu::weak]] void _ZdaPvRKSt9nothrow_t();
[[gnu::weak]] void _ZdaPvSt11align_val_t();
[[gnu::weak]] void _ZdaPvmSt11align_val_t();
[[gnu::weak]] void _ZdaPvSt11align_val_tRKSt9nothrow_t();
}

namespace heddle::rt::inline entry {
namespace {

struct Operator {
  void (*function)();
  Allocator allocator;
};

const Operator operators[] = {
    {_Znwm, Allocator::scalar_new},
    {_ZnwmRKSt9nothrow_t, Allocator::scalar_new},
    {_ZnwmSt11align_val_t, Allocator::scalar_new},
    {_ZnwmSt11align_val_tRKSt9nothrow_t, Allocator::scalar_new},
    {_Znam, Allocator::array_new},
    {_ZnamRKSt9nothrow_t, Allocator::array_new},
    {_ZnamSt11align_val_t, Allocator::array_new},
    {_ZnamSt11align_val_tRKSt9nothrow_t, Allocator::array_new},
    {_ZdlPv, Allocator::scalar_new},
    {_ZdlPvm, Allocator::scalar_new},
    {_ZdlPvRKSt9nothrow_t, Allocator::scalar_new},
    {_ZdlPvSt11align_val_t, Allocator::scalar_new},
    {_ZdlPvmSt11align_val_t, Allocator::scalar_new},
    {_ZdlPvSt11align_val_tRKSt9nothrow_t, Allocator::scalar_new},
    {_ZdaPv, Allocator::array_new},
    {_ZdaPvm, Allocator::array_new},
    {_ZdaPvRKSt9nothrow_t, Allocator::array_new},
    {_ZdaPvSt11align_val_t, Allocator::array_new},
    {_ZdaPvmSt11align_val_t, Allocator::array_new},
    {_ZdaPvSt11align_val_tRKSt9nothrow_t, Allocator::array_new},
};

bool is_replaced(const Operator& form) {
  if (form.function == nullptr) return false;
  const LoadedFile* file = file_holding(reinterpret_cast<Word>(form.function));
  return file == nullptr || std::strstr(file->path, "/libstdc++.so") == nullptr;
}

bool any_is_replaced() {
  static constinit std::optional<bool> answer;
  if (!answer) answer = std::ranges::any_of(operators, is_replaced);
  return *answer;
}

Allocator allocator_at(const void* callee, const void* self) {
  if (callee == self) return Allocator::malloc;
  for (const Operator& form : operators)
    if (reinterpret_cast<const void*>(form.function) == callee) return form.allocator;
  return Allocator::unknown;
}

}  // namespace

HeapCaller take_caller(const void* self) {
  const void* callee = __heddle_calls.callee;
  if (!running() || callee == nullptr) return {};
  const Allocator allocator = allocator_at(callee, self);
  if (allocator == Allocator::unknown) return {};
  // If the caller is a callback, its library's next allocation must not seem to be the same call.
  __heddle_calls.callee = nullptr;
  return {any_is_replaced() ? Allocator::unknown : allocator, true};
}

}  // namespace heddle::rt::inline entry
