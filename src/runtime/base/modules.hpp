// The files loaded into the process, and the instrumented modules inside them.
#pragma once

#include <link.h>

#include <span>

#include "runtime/base/process.hpp"

namespace heddle::rt::inline base {

struct LoadedFile {
  const char* path;
  Word base;
  Range extent;
  Range code;
  /// What the program can change: its data, less the part that is read-only after relocation.
  Range writable;
  const ElfW(Dyn) * dynamic;
  bool instrumented;
  bool is_runtime;
};

/// Finds the files and modules, numbers the sites, and puts the maps in the channel.
void discover_modules();

std::span<const LoadedFile> loaded_files();
std::span<const abi::Module* const> modules();
const LoadedFile* file_holding(Word address);

/// The thread-local block, with libc's thread descriptor, of the thread with that thread pointer.
Range thread_local_block(Word thread_pointer);
/// The part of that block that has the thread-local variables of instrumented files. It may be empty.
Range thread_local_variables(Word thread_pointer);
Word main_thread_pointer();

/// The name that traces and tests give to an address. It is the same in every process.
Word stable_name(Word address);
inline Range stable_name(Range range) { return {stable_name(range.address), range.size}; }
Word address_named(Word name);

SiteId site_id(abi::Site site);
/// The byte that switches the site's hook off.
abi::Site site_switch(SiteId site);

bool in_user_code(abi::Site site);
/// `site` if it is in the user's code, else the innermost call in progress that is, else `site`.
SiteId user_site(abi::Site site);
/// Whether the site is `abi::optimistic`, or in library code that such a site called.
bool is_optimistic(abi::Site site);
/// Whether the program may use the result of the call. True of a site that heddle does not know.
bool result_is_used(abi::Site call);
bool has_trait(abi::Site site, abi::SiteTrait trait);

/// The site of the innermost call in progress, such as the one that reached an interposed function.
inline abi::Site calling_site() {
  return __heddle_calls.frame != nullptr ? __heddle_calls.frame->site : nullptr;
}

}  // namespace heddle::rt::inline base
