#include "runtime/kernel/overlay.hpp"

#include <fcntl.h>

#include <cerrno>
#include <climits>
#include <cstdio>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"

namespace heddle::rt::inline kernel {
namespace {

/// In the scratch folder. It stands for `/`.
constexpr std::string_view copies_folder = "/files";

Path checked(const Path& path) {
  if (path.view().empty()) cut_run(calling_site(), GapKind::not_followed, {"so long a path"});
  return path;
}

/// An empty file of this name says that the path is hidden.
Path mark_of(std::string_view path) {
  Word hash = 0;
  for (const unsigned char letter : path) hash = mix(hash + letter + golden_gamma);
  char name[sizeof "hidden-0123456789abcdef"];
  std::snprintf(name, sizeof name, "hidden-%lx", hash);
  return Path(scratch_folder()) /= name;
}

/// Even if home is `/`, what the kernel makes up in these is not to be copied.
bool is_made_by_kernel(std::string_view path) {
  return is_within(path, "/proc") || is_within(path, "/sys") || is_within(path, "/dev");
}

/// Goes along a path one name at a time.
class Walk {
 public:
  Walk(const Path& path, Follow follow) : rest_(path), follow_(follow) { go_to_root(); }

  Place& finish() {
    for (std::string_view name = next_name(); !name.empty() && place_.error == 0; name = next_name()) {
      if (place_.is_folder())
        take(name);
      else
        place_.error = place_.exists() ? ENOTDIR : ENOENT;
    }
    if (*place_.ending == '\0' && rest_.view().ends_with('/')) place_.ending = "/";
    return place_;
  }

 private:
  /// As in Linux.
  static constexpr unsigned max_links = 40;

  /// Empty at the end of the path.
  std::string_view next_name() {
    const std::string_view path = rest_.view();
    const Word start = std::min(path.find_first_not_of('/', position_), path.size());
    position_ = std::min(path.find('/', start), path.size());
    return {path.data() + start, position_ - start};
  }

  [[nodiscard]] std::string_view unread() const {
    return {rest_.c_str() + position_, rest_.view().size() - position_};
  }

  void go_to_root() {
    place_.path = Path("/");
    real_size_ = UINT64_MAX;
    examine();
  }

  void go_up() {
    place_.path = place_.path.parent();
    if (place_.path.view().size() <= real_size_) real_size_ = UINT64_MAX;
    examine();
  }

  void take(std::string_view name) {
    place_.ending = name == "." || name == ".." ? "/." : "";
    if (name == ".") return;
    if (name == "..") {
      go_up();
      return;
    }
    const Word size_of_folder = place_.path.view().size();
    place_.is_in_real_folder = place_.has_real;
    place_.path = checked(place_.path /= name);
    examine();
    if (!place_.has_real) real_size_ = std::min(real_size_, size_of_folder);
    if (place_.exists() && S_ISLNK(place_.status.st_mode) && follows_link()) follow_link();
  }

  /// Returns whether the entry exists.
  bool get_status(const Path& path) {
    const long result = system_call(SYS_lstat, path.c_str(), &place_.status);
    if (result != 0 && result != -ENOENT) place_.error = static_cast<int>(-result);
    return result == 0;
  }

  void examine() {
    const Path& path = place_.path;
    place_.has_copy = has_copies() && get_status(path_of_copy(path.view()));
    const bool is_replaced = place_.has_copy && !S_ISDIR(place_.status.st_mode);
    const bool may_be_real = real_size_ == UINT64_MAX && !is_replaced && !is_hidden(path.view());
    place_.has_real = may_be_real && get_status(path);
    if (place_.has_real) place_.device = place_.status.st_dev;
  }

  [[nodiscard]] bool follows_link() const {
    const bool is_last = unread().find_first_not_of('/') == std::string_view::npos;
    return !is_last || follow_ == Follow::always || (follow_ == Follow::before_slash && !unread().empty());
  }

  /// A link in /proc may lead to a pipe or a removed file, which no path does. It is left to the kernel.
  [[nodiscard]] bool leads_to_no_path(const Path& target) const {
    if (!is_within(place_.path.view(), "/proc")) return false;
    const Path whole = target.view().starts_with('/') ? target : place_.path.parent() /= target.view();
    return system_call(SYS_access, whole.c_str(), F_OK) != 0;
  }

  void follow_link() {
    links_++;
    if (links_ > max_links) {
      place_.error = ELOOP;
      return;
    }
    Path target;
    target.read_link(AT_FDCWD, kernel_path(place_).c_str());
    if (leads_to_no_path(target)) return;
    if (is_within(place_.path.view(), "/proc")) target = visible_path(target.view());
    target += unread();
    rest_ = checked(target);
    position_ = 0;
    if (rest_.view().starts_with('/'))
      go_to_root();
    else
      go_up();
  }

  Place place_;
  Path rest_;
  Word position_ = 0;
  Follow follow_;
  unsigned links_ = 0;
  /// If `place_` has no real entry: how much of its path does.
  Word real_size_ = UINT64_MAX;
};

}  // namespace

bool has_overlay() { return !channel->setup.allow_side_effects && channel->greeting.traps_system_calls; }
bool has_copies() { return recorded().wrote_files; }

Place locate(int folder, std::string_view path, Follow follow) {
  if (path.empty()) return {.error = ENOENT};
  if (path.size() >= PATH_MAX) return {.error = ENAMETOOLONG};
  if (path.starts_with('/')) return Walk(Path(path), follow).finish();
  Path whole = visible_path(folder);
  if (whole.view().empty()) return {.error = folder == AT_FDCWD ? ENOENT : EBADF};
  if (!whole.view().starts_with('/')) return {.error = ENOTDIR};
  return Walk(checked(whole /= path), follow).finish();
}

Path kernel_path(const Place& place) {
  Path path = place.has_real ? place.path : path_of_copy(place.path.view());
  return checked(path += place.ending);
}

bool is_private(std::string_view path) {
  static constinit ResolvedFolder temporary_files;
  static constinit ResolvedFolder shared_memory;
  return is_within(path, temporary_files.of("/tmp")) || is_within(path, shared_memory.of("/dev/shm")) ||
         (is_within(path, channel->setup.home) && !is_made_by_kernel(path));
}

bool has_private_name(std::string_view path) {
  return path != "/" && is_private(path) && is_private(Path(path).parent().view());
}

Path path_of_copy(std::string_view path) {
  Path copy(scratch_folder());
  copy += copies_folder;
  return checked(copy += path);
}

Path visible_path(std::string_view path) {
  // Until the program changes its working folder, that is the scratch folder.
  if (path == scratch_folder()) return Path(channel->setup.home);
  const Path root = path_of_copy("");
  if (!is_within(path, root.view())) return Path(path);
  path.remove_prefix(root.view().size());
  return Path(path.empty() ? "/" : path);
}

Path visible_path(int descriptor) {
  if (descriptor != AT_FDCWD) return visible_path(path_of_descriptor(descriptor).view());
  char folder[PATH_MAX];
  return system_call(SYS_getcwd, folder, sizeof folder) > 0 ? visible_path(folder) : Path();
}

bool is_hidden(std::string_view path) {
  if (path == scratch_folder()) return true;
  return has_copies() && has_private_name(path) && system_call(SYS_access, mark_of(path).c_str(), F_OK) == 0;
}

void hide(std::string_view path) {
  if (system_call(SYS_mknod, mark_of(path).c_str(), S_IFREG | S_IRUSR, 0) != 0)
    cut_run(calling_site(), GapKind::write_refused, {Path(path).c_str()});
}

}  // namespace heddle::rt::inline kernel
