// A part of <heddle/linearizable.hpp>: the parameters of an operation, and how each is drawn and passed.
#ifndef HEDDLE_LINEARIZABLE_PARAMETERS_HPP
#define HEDDLE_LINEARIZABLE_PARAMETERS_HPP

#pragma GCC system_header

#include <heddle.h>

#include <heddle/linearizable/hooks.hpp>
#include <type_traits>
#include <utility>

namespace heddle::detail {

template <class... Types>
struct List {};

template <class Result, class Class, class... Parameters>
List<Parameters...> parameters_of_member(Result (Class::*)(Parameters...));
template <class Result, class Class, class... Parameters>
List<Parameters...> parameters_of_member(Result (Class::*)(Parameters...) const);
template <class Result, class Class, class... Parameters>
List<Parameters...> parameters_of_member(Result (Class::*)(Parameters...) &);
template <class Result, class Class, class... Parameters>
List<Parameters...> parameters_of_member(Result (Class::*)(Parameters...) const&);

template <class Result, class... Parameters>
List<Parameters...> parameters_of_function(Result (*)(Parameters...));

template <class First, class... Rest>
List<Rest...> without_first(List<First, Rest...>);

template <class Function, class = void>
constexpr bool has_one_call_operator = false;
template <class Function>
constexpr bool has_one_call_operator<Function, std::void_t<decltype(&Function::operator())>> = true;

/// As in `[](auto& queue, int value) { ... }`.
template <class Function, class Subject, class = void>
constexpr bool is_generic_in_subject = false;
template <class Function, class Subject>
constexpr bool
    is_generic_in_subject<Function, Subject, std::void_t<decltype(&Function::template operator()<Subject>)>> =
        true;

template <class Function, class Subject>
auto parameters_of() {
  if constexpr (std::is_member_function_pointer_v<Function>) {
    return decltype(parameters_of_member(Function{})){};
  } else if constexpr (std::is_pointer_v<Function>) {
    return decltype(without_first(parameters_of_function(Function{}))){};
  } else if constexpr (has_one_call_operator<Function>) {
    return decltype(without_first(parameters_of_member(&Function::operator()))){};
  } else if constexpr (is_generic_in_subject<Function, Subject>) {
    return decltype(without_first(parameters_of_member(&Function::template operator()<Subject>))) {};
  } else {
    static_assert(std::is_invocable_v<Function&, Subject&>,
                  "name the type of each parameter after the subject");
    return List<>{};
  }
}

/// Those that follow the subject.
template <class Function, class Subject>
using ParametersOf = decltype(parameters_of<Function, Subject>());

template <class Declared>
struct Parameter {
  static constexpr bool is_pointer = std::is_pointer_v<Declared>;
  using Target =
      std::remove_reference_t<std::conditional_t<is_pointer, std::remove_pointer_t<Declared>, Declared>>;
  /// What a call holds for it.
  using Value = std::remove_cv_t<Target>;
  static constexpr bool is_result =
      (is_pointer || std::is_lvalue_reference_v<Declared>) && !std::is_const_v<Target>;

  static_assert(!is_pointer || (is_result && !std::is_void_v<Value>),
                "a pointer parameter must be a place for a result; make other pointers in a lambda");
  static_assert(std::is_copy_constructible_v<Value> && std::is_default_constructible_v<Value>,
                "each order is tried with a copy of each argument; make other arguments in a lambda");

  static Value draw() {
    Value argument{};
#ifdef __HEDDLE__
    // Plain data behind a reference may be read too, as by `compare_exchange`.
    constexpr bool is_record = std::is_aggregate_v<Value> && std::is_trivially_copyable_v<Value>;
    constexpr bool is_input = !is_result || std::is_arithmetic_v<Value> || std::is_enum_v<Value> || is_record;
    if constexpr (is_input) {
      heddle_input(argument);
    } else {
      __heddle_argument_not_drawn();
    }
#endif
    return argument;
  }

  static decltype(auto) pass(Value& value) {
    if constexpr (is_pointer) {
      return &value;
    } else if constexpr (std::is_lvalue_reference_v<Declared>) {
      return static_cast<Declared>(value);
    } else {
      return std::move(value);
    }
  }
};

}  // namespace heddle::detail

#endif
