// System calls that change files by their paths. In a private folder they act on the run's copy. Elsewhere
// the guard against side effects ends the run.
#pragma once

#include "runtime/kernel/files.hpp"
#include "runtime/kernel/overlay.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline kernel {

/// What a call does to one of its paths.
struct PathChange {
  enum class Action : std::uint8_t {
    /// Fails if the name exists.
    make,
    remove_file,
    remove_folder,
    /// The source of a move, or either side of an exchange.
    move,
    /// The target of a move.
    replace,
    /// Opens it for writing. These may make it.
    write,
    overwrite,
    /// Changes its size, mode, owner, times or number of links.
    alter,
  };

  PathArgument path;
  Action action;
  Follow follow = Follow::never;

  [[nodiscard]] bool changes_name() const { return action < Action::write; }
  [[nodiscard]] Change change() const { return follow == Follow::always ? Change::content : Change::name; }
};

using PathChanges = SmallVector<PathChange, 2>;

/// What the call would change. Empty if that is nothing, or heddle does not know the call.
PathChanges changes_of(const SystemCall& call);

/// Passes on a call for which `changes_of` is not empty, if the guard allows it.
long change_files(const SystemCall& call);
/// `fchmod`, `fchown`, and `utimensat`, which may have a descriptor in place of a path.
long change_attributes(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
