#pragma once

#include <map>

#include "instrument/site_table.hpp"

namespace heddle::instrument {

using KeyList = std::vector<std::string>;

/// How the keys of what a lambda has captured begin.
inline constexpr StringLiteral closure_prefix = "closure ";

/// A function of the C++ library or of a system header, by the parts of its name.
struct LibraryFunction {
  /// Its class or namespace, such as `std::vector<int>`.
  std::string scope;
  std::string name;
  bool is_constructor = false;
  bool is_destructor = false;
  bool is_const = false;
};

/// Names the memory of one function as `Fact` describes.
class Keys {
 public:
  Keys(Function& function, SiteTable& sites);

  /// The key of what a pointer points to; empty if nothing is known.
  std::string pointee(const Value* pointer, unsigned depth = 0);
  /// The keys of the variables that a value is computed from.
  KeyList sources(const Value* value);

  /// Null for a function of the user's, or one that may be.
  const LibraryFunction* library_function(const CallBase& call);

  static std::string parameter(const Function& function, unsigned number);
  static std::string result(const Function& function);

 private:
  std::string local(const AllocaInst& slot);
  std::string name_local(const AllocaInst& slot);
  std::string pointee_of_result(const CallBase& call, unsigned depth);
  void add_sources(const Value* value, KeyList& keys, SmallPtrSetImpl<const Value*>& seen);

  Function& function_;
  SiteTable& sites_;
  /// Tells this function's locals from those of others.
  std::string suffix_;
  DenseMap<const AllocaInst*, std::string> locals_;
  /// None for a function of the user's. A `std::map`, since callers keep pointers into it.
  std::map<const Function*, std::optional<LibraryFunction>> callees_;
};

/// The object of a method, or a function's first argument, if that is a pointer.
const Value* receiver_of(const CallBase& call);

}  // namespace heddle::instrument
