#include "runtime/kernel/folders.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "runtime/base/recorder.hpp"
#include "runtime/base/rewind.hpp"
#include "runtime/kernel/contents.hpp"
#include "runtime/kernel/files.hpp"
#include "runtime/kernel/guard.hpp"

namespace heddle::rt::inline kernel {
namespace {

/// An empty file among the copies may stand for a socket.
Entry as_program_sees(int folder, Entry entry) {
  struct stat status = {};
  system_call(SYS_fstat, folder, &status);
  const File* file = known_file(status.st_dev, entry.inode);
  if (file != nullptr && file->is_socket) entry.type = DT_SOCK;
  return entry;
}

/// Calls `visit(entry)` for what the program sees in a folder. A name may come twice.
template <class Visit>
void for_each_visible_entry(const Place& folder, Visit visit) {
  if (folder.has_real) {
    for_each_entry(folder.path, [&](int /*descriptor*/, const Entry& entry) {
      Path path = folder.path;
      path /= entry.name;
      if (!is_hidden(path.view())) visit(entry);
    });
  }
  if (folder.has_copy)
    for_each_entry(path_of_copy(folder.path.view()),
                   [&](int descriptor, const Entry& entry) { visit(as_program_sees(descriptor, entry)); });
}

std::span<const Entry> take_listing(const Place& folder) {
  auto& entries = part<Folders>().entries;
  const Word first = entries.size();
  entries.push({".", folder.status.st_ino, DT_DIR});
  entries.push({"..", locate(AT_FDCWD, folder.path.parent().view(), Follow::never).status.st_ino, DT_DIR});
  for_each_visible_entry(folder, [&](Entry entry) {
    const Word size = std::strlen(entry.name) + 1;
    entry.name = std::strncpy(run_arena().make_uninitialized<char>(size), entry.name, size);
    entries.push(entry);
  });
  // Of two entries with one name, the real one came first, and so has its name at the lower address.
  const auto name_of = [](const Entry& entry) { return std::string_view(entry.name); };
  std::ranges::sort(entries.view().subspan(first + 2), {},
                    [&](const Entry& entry) { return std::pair(name_of(entry), address_of(entry.name)); });
  entries.shrink_to(entries.size() - std::ranges::unique(entries.view().subspan(first), {}, name_of).size());
  return entries.view().subspan(first);
}

/// Writes the entries from `position` on, as far as they fit, and moves the descriptor past them.
long fill_with_entries(const SystemCall& call, std::span<const Entry> listing, Word position) {
  const Range buffer = {call[1], static_cast<unsigned>(call[2])};
  unprotect(buffer);
  Word used = 0;
  for (; position < listing.size(); position++) {
    const Entry& entry = listing[position];
    const Word name_size = std::strlen(entry.name) + 1;
    const Word size = round_up(offsetof(dirent64, d_name) + name_size, alignof(dirent64));
    if (used + size > buffer.size) break;
    dirent64 record = {
        entry.inode, static_cast<off64_t>(position + 1), static_cast<unsigned short>(size), entry.type, {}};
    std::memcpy(record.d_name, entry.name, name_size);
    std::memcpy(pointer_to(buffer.address + used), &record, size);
    used += size;
  }
  if (used == 0 && position < listing.size()) return -EINVAL;
  system_call(SYS_lseek, call[0], position, SEEK_SET);
  return static_cast<long>(used);
}

}  // namespace

Folders::~Folders() {
  if (has_changed_working_folder)
    system_call(SYS_chdir, channel->setup.allow_side_effects ? channel->setup.home : channel->setup.scratch);
}

bool is_empty_folder(const Place& folder) {
  bool is_empty = true;
  for_each_visible_entry(folder, [&](const Entry& /*entry*/) { is_empty = false; });
  return is_empty;
}

long list_folder(const SystemCall& call) {
  see_names();
  const int descriptor = call.integer(0);
  const long position = system_call(SYS_lseek, descriptor, 0, SEEK_CUR);
  if (!has_overlay() || position < 0 || call[1] == 0) return pass_on_with_buffers(call);
  const Path path = visible_path(descriptor);
  if (!is_private(path.view())) return pass_on_with_buffers(call);
  const Place folder = locate(AT_FDCWD, path.view(), Follow::never);
  if (!folder.is_folder()) return folder.exists() ? -ENOTDIR : -ENOENT;
  if (folder.has_real) add_assumption(AssumptionKind::files_unchanged);
  std::span<const Entry>& listing = part<Folders>().listings[descriptor];
  if (position == 0 || listing.empty()) listing = take_listing(folder);
  constexpr Word dots = 2;
  if (listing.size() > dots + 1) add_assumption(AssumptionKind::listing_is_sorted);
  return fill_with_entries(call, listing, position);
}

long get_working_folder(const SystemCall& call) {
  if (!has_overlay()) return pass_on_with_buffers(call);
  const Place folder = locate(AT_FDCWD, ".", Follow::never);
  if (folder.error != 0) return -ENOENT;
  const Word size = folder.path.view().size() + 1;
  if (size > call[1]) return -ERANGE;
  if (call[0] == 0) return -EFAULT;
  unprotect({call[0], size});
  std::memcpy(pointer_to(call[0]), folder.path.c_str(), size);
  return static_cast<long>(size);
}

long change_working_folder(const SystemCall& call) {
  const long result = call.number == SYS_fchdir ? call.pass_on() : look_up(call, path(0));
  if (result == 0) part<Folders>().has_changed_working_folder = true;
  return result;
}

}  // namespace heddle::rt::inline kernel
