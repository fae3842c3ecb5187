#include "runtime/kernel/shared_files.hpp"

#include <sys/mman.h>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"

namespace heddle::rt::inline kernel {

SharedFiles::~SharedFiles() {
  if (entries_ != nullptr) system_call(SYS_munmap, entries_, capacity * sizeof(SharedFile));
}

void SharedFiles::share() {
  if (entries_ != nullptr) return;
  const long address = system_call(SYS_mmap, 0, capacity * sizeof(SharedFile), PROT_READ | PROT_WRITE,
                                   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (address < 0) die("cannot map memory for a child process");
  entries_ = pointer_to<SharedFile>(address);
}

SharedFile* SharedFiles::entry_for(Word key) {
  if (entries_ == nullptr) return nullptr;
  for (Word tries = 0; tries < capacity; tries++) {
    SharedFile& entry = entries_[(mix(key) + tries) % capacity];
    if (!entry.key) entry.key = key;
    if (entry.key == key) return &entry;
  }
  cut_run(calling_site(), GapKind::not_followed, {"a program that forks and uses this many files"});
}

}  // namespace heddle::rt::inline kernel
