// The call of the `--entry` function. For `int f(struct node* list, const std::string& key)`, the pass adds:
//
//   int __heddle_entry() {
//     struct node* list;
//     __heddle_input_value(&list, sizeof list, <the type of list>, "list", parameter);
//     Parameter<2, <the recipe of key>, ...>::make(&key, "key");
//     result = f(list, *key);
//     __heddle_outcome(&result, <int>, "");
//     __heddle_outcome(&list, <the type of list>, "list");
//   }
#pragma once

#include <llvm/ADT/StringMap.h>

#include "instrument/emit/emitter.hpp"
#include "instrument/prepare/input_types.hpp"
#include "instrument/prepare/recipes.hpp"

namespace heddle::instrument {

/// The class of a member function that is no constructor; else null.
const DICompositeType* receiver_of(const Function* entry);

class EntryCall {
 public:
  EntryCall(Function& entry, BuiltTypes& built);

  /// For the parameters that are built.
  void add_recipes(Recipes& recipes);
  /// Writes the body of `__heddle_entry`. The module must have those recipes.
  void write(Instruction& end, InputTypes& types, InputTypes& read_types);

 private:
  struct Parameter {
    const DILocalVariable* variable = nullptr;
    std::string name;
    /// From `--array`.
    std::optional<std::uint64_t> length;
    /// For a `void *`: the position of the parameter that gives its size.
    std::optional<std::size_t> size;
    bool is_size = false;
    bool is_empty = false;
    Value* place = nullptr;
    /// Of a parameter that `is_size`, once it has been chosen.
    Value* chosen_size = nullptr;
  };

  void add_parameter(const DILocalVariable& variable);
  void add_empty_parameters();
  void read_lengths();
  void pair_buffers_with_sizes();
  [[nodiscard]] bool is_raw_receiver(const Parameter& parameter) const;
  bool is_built(const Parameter& parameter);
  std::string aliases_of(std::size_t position);
  void check(const Parameter& parameter);
  void make(Emitter& out, Parameter& parameter, InputTypes& types);
  void make_plain(Emitter& out, Parameter& parameter, InputTypes& types);
  void make_built(Emitter& out, const Parameter& parameter);
  Value* value_for(Emitter& out, Argument& argument);
  void record_outcomes(Emitter& out, Value* result, InputTypes& read_types);
  Value* new_global(Type* type, StringRef name);
  void report(const Twine& message);
  [[nodiscard]] std::string entry_name() const;

  Function& entry_;
  Module& module_;
  BuiltTypes& built_;
  SmallVector<Parameter> parameters_;
  /// What is wrong with the function or with `--array`, if anything.
  std::string error_;
};

}  // namespace heddle::instrument
