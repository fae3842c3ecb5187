#include "runtime/entry/callee.hpp"

#include <dlfcn.h>
#include <gnu/libc-version.h>

#include "runtime/entry/library.hpp"
#include "runtime/entry/test_framework.hpp"

namespace heddle::rt::inline entry {
namespace {

/// What has been found out about the loaded files. It outlasts runs.
struct Linkage {
  Buffer<Callee, 1 << 20> callees;
  WordMap<const Callee*> by_address;
  /// The executable's variables that shared libraries can name.
  Buffer<Word, 1 << 24> exported_globals;
  bool has_listed_exports = false;
};

constinit Linkage linkage;

const char* name_of_file(const LoadedFile* file) {
  if (file == nullptr) return "a library loaded with dlopen";
  if (const char* slash = std::strrchr(file->path, '/')) return slash + 1;
  return *file->path != '\0' ? file->path : "the code not built by heddle";
}

/// Null unless a dynamic symbol starts there.
const char* symbol_at(const void* address) {
  Dl_info info = {};
  return dladdr(address, &info) != 0 && info.dli_saddr == address ? info.dli_sname : nullptr;
}

Callee identify(const void* address, const char* name) {
  if (name == nullptr) name = symbol_at(address);
  if (name == nullptr) name = "a function";
  const LoadedFile* file = file_holding(address_of(address));
  const bool is_in_runtime = file != nullptr && file->is_runtime;
  const Behaviour* behaviour = &behaviour_of(name, name_of_file(file), is_in_runtime);
  if (behaviour == &rows::unknown && is_framework_symbol(name)) behaviour = &framework_function;
  // What the runtime's own definition does not model, it leaves to libc.
  if (is_in_runtime) file = file_holding(address_of(gnu_get_libc_version()));
  return {behaviour, name, name_of_file(file), file};
}

template <class Visit>
void for_each_variable_in(const LoadedFile& file, Visit visit) {
  for (const abi::Module* module : modules())
    for (const abi::Global& global : std::span(module->globals, module->global_count))
      if ((global.flags & abi::Global::constant) == 0 &&
          layout::holds(file.extent, address_of(global.address)))
        visit(global.address);
}

Word key_of_kept(const char* library, const Object& object) {
  return mix(address_of(library)) ^ object.address;
}

void list_exports() {
  linkage.has_listed_exports = true;
  for_each_variable_in(loaded_files().front(), [](const void* variable) {
    if (symbol_at(variable) != nullptr) linkage.exported_globals.push(address_of(variable));
  });
}

}  // namespace

const Callee& look_up_callee(const void* address, const char* name) {
  const Callee*& known = linkage.by_address[address_of(address)];
  if (known == nullptr) known = &linkage.callees.push(identify(address, name));
  return *known;
}

void keep_pointer(const char* library, Word pointer) {
  const Object* object = object_meant_by(pointer);
  if (object == nullptr || object->origin == Origin::constant) return;
  KeptPointers& kept = part<KeptPointers>();
  bool& is_listed = kept.is_listed[key_of_kept(library, *object)];
  if (!is_listed) kept.all.push({object->address, library});
  is_listed = true;
  kept.has_memory_streams |= library == nullptr;
}

bool is_kept(const char* library, Word pointer) {
  const Object* object = object_meant_by(pointer);
  return object != nullptr && part<KeptPointers>().is_listed.get(key_of_kept(library, *object));
}

void add_kept_pointers(Reachable& walk, const char* library) {
  for (const KeptPointers::Kept& kept : part<KeptPointers>().all)
    if (kept.library == library) walk.add_pointer(kept.pointer);
}

void add_visible_globals(Reachable& walk, const Callee& callee) {
  // Code that is linked into a file with the program's own could name any variable there.
  if (callee.file != nullptr && callee.file->instrumented) {
    for_each_variable_in(*callee.file, [&](const void* variable) { walk.add_pointer(address_of(variable)); });
    return;
  }
  if (!linkage.has_listed_exports) list_exports();
  for (const Word variable : linkage.exported_globals) walk.add_pointer(variable);
}

}  // namespace heddle::rt::inline entry
