#pragma once

#include <map>

#include "instrument/prepare/built_types.hpp"
#include "trace/value_shape.hpp"

namespace heddle::instrument {

/// Writes the C++ source that builds inputs, in the words of <heddle/recipes.hpp>. Each type gets one recipe.
class Recipes {
 public:
  /// Only a file that has assumptions can rule out the containers that are too long.
  Recipes(BuiltTypes& types, bool has_assumptions) : types_(types), has_assumptions_(has_assumptions) {}

  /// The name of the type's recipe. The type must have no obstacle.
  std::string recipe_for(const DIType* type);
  /// Even if the type is plain.
  std::string recipe_that_builds(const DIType* type);
  /// For a pointer that is never null: to a `pointee`, or to an array of `count`.
  std::string recipe_for_reference(const DIType* pointee);
  std::string recipe_for_array_parameter(const DIType* element, std::uint64_t count);

  /// Lets a pointer to `base` be an object of `derived`, in whichever file it is an input.
  void offer_class(const DICompositeType& derived, const DICompositeType& base);
  /// Adds a line that uses recipes.
  void add_use(const Twine& line) { uses_ += line.str() + "\n"; }

  /// The polymorphic classes to which the recipes so far point.
  [[nodiscard]] ArrayRef<const DICompositeType*> bases() const { return bases_.getArrayRef(); }
  /// Empty if no recipe is used.
  [[nodiscard]] std::string source() const;

 private:
  struct Definition {
    std::string base;
    ValueShape shape;
    std::string body{};
  };
  struct MemberList;

  std::string declare();
  std::string define(const std::string& name, const std::string& type, const Definition& definition);
  Definition analyse(const DIType& type, const std::string& name);
  Definition analyse_array(const DICompositeType& array);
  Definition analyse_library_class(const DICompositeType& record);
  Definition analyse_class(const DICompositeType& record, const std::string& name);
  std::string target_for(const DIType* pointee);
  std::string length_for(const DICompositeType& container);
  /// None if heddle cannot supply an argument.
  std::optional<std::string> call_of(const DISubprogram& constructor);
  std::string recipe_for_argument(const DIType* parameter);
  void list_members(const DICompositeType& record, std::uint64_t offset, MemberList& list);
  void list_member(const DIDerivedType& member, std::uint64_t offset, MemberList& list);

  BuiltTypes& types_;
  bool has_assumptions_;
  unsigned count_ = 0;
  DenseMap<const DIType*, std::string> names_;
  SetVector<const DICompositeType*> bases_;
  std::string declarations_;
  std::string definitions_;
  std::string uses_;
};

/// As a C++ literal.
std::string quoted(StringRef text);

}  // namespace heddle::instrument
