// A part of <heddle/recipes.hpp>: the program's own structures and classes.
#ifndef HEDDLE_RECIPES_CLASSES_HPP
#define HEDDLE_RECIPES_CLASSES_HPP

#pragma GCC system_header

#include "parts.hpp"

namespace __heddle_recipes {

/// An argument for a parameter of the type `T`.
template <class R, class T>
struct Argument {
  using Type = T&&;

  static T&& make() {
    if constexpr (__is_reference(T)) {
      return static_cast<T&&>(*__heddle_recipes::make<R, __remove_reference_t(T)*>());
    } else {
      return static_cast<T&&>(__heddle_recipes::make<R, T>());
    }
  }
};

/// An integer that goes to a class that owns memory may be a size, with a path for each value. This branch
/// makes a depth-first search finish with the small ones before it meets the others.
template <class T>
void try_small_first(const T& argument) {
  if constexpr (__is_integral(T) && sizeof(T) > 1) {
    constexpr Size small = 8;
    volatile bool is_small = false;
    if (static_cast<Size>(argument) <= small) is_small = true;
  }
}

template <bool TakesPointer, class... Arguments>
struct Constructor {
  template <class T>
  static auto test(int) -> decltype(::new(Place{nullptr}) T(Arguments::make()...), char());
  template <class T>
  static int test(...);

  template <class T>
  static constexpr bool can_make() {
    return sizeof(test<T>(0)) == sizeof(char);
  }

  /// clang evaluates the arguments from left to right.
  template <class T>
  static void construct(T* place) {
    Constructor::call(place, Arguments::make()...);
  }

  template <class T>
  static void call(T* place, typename Arguments::Type... arguments) {
    if constexpr (!__is_trivially_destructible(T)) (__heddle_recipes::try_small_first(arguments), ...);
    __heddle_in_constructor(1, TakesPointer);
#ifdef __cpp_exceptions
    try {
      ::new (Place{place}) T(static_cast<typename Arguments::Type>(arguments)...);
    } catch (...) {
      __heddle_assume(0);
    }
#else
    ::new (Place{place}) T(static_cast<typename Arguments::Type>(arguments)...);
#endif
    __heddle_in_constructor(-1, TakesPointer);
  }
};

/// Calls the constructor `chosen` of those that can make a `T`.
template <class T>
void construct_by(T* /*place*/, Size /*chosen*/, List<> /*constructors*/) {}

template <class T, class First, class... Rest>
void construct_by(T* place, Size chosen, List<First, Rest...> /*constructors*/) {
  if constexpr (First::template can_make<T>()) {
    if (chosen == 0) return First::construct(place);
    chosen--;
  }
  __heddle_recipes::construct_by(place, chosen, List<Rest...>());
}

/// What the members of an object hold when they are to become inputs.
enum class Members : char { constructed, raw };

/// `Self::members` lists those that are inputs, with these four.
template <class R, class Class, Members State, class T>
void member(T& value, const char* name) {
  if constexpr (State == Members::raw) {
    __heddle_recipes::construct<R>(__heddle_recipes::writable(value), name);
  } else if constexpr (__is_const(T)) {
    __heddle_left_as_constructed(Class::type());
  } else {
    __heddle_recipes::fill<R>(value, name);
  }
}

template <class R, class Class, Members State, class T>
void reference_member(void* object, Size offset, const char* name) {
  if constexpr (State == Members::raw) {
    auto* place = reinterpret_cast<__remove_reference_t(T)**>(static_cast<char*>(object) + offset);
    __heddle_recipes::construct<R>(place, name);
  } else {
    __heddle_left_as_constructed(Class::type());
  }
}

template <class T>
T bit_field(const char* name) {
  __remove_cv(T) value;
  __heddle_recipes::make_plain(&value, name);
  return value;
}

/// One that is no input, such as a mutex.
template <Members State, class T>
void kept_member(T& value) {
  if constexpr (State == Members::raw && __is_constructible(T) && !__is_array(T))
    ::new (Place{__builtin_addressof(value)}) T();
}

/// heddle's plugin in clang adds `count`: how many public constructors of `T` the source declares or
/// inherits, but for those that copy or move. A template counts as more than any list has.
template <class T>
struct Constructors {};

/// A class that declares no constructor, unless it is a template.
template <class Self>
struct Structure : Recipe {
  static constexpr bool can_refill = true;

  template <class T>
  static void construct(T* place) {
    if constexpr (Constructor<false>::can_make<T>()) {
      if (Constructors<T>::count > 0) __heddle_constructor_not_tried(Self::type());
      Constructor<false>::construct(place);
      Structure::refill(place);
    } else if constexpr (__is_aggregate(T) && Self::lists_all_members) {
      __heddle_part_is_aggregate();
      __builtin_memset(static_cast<void*>(place), 0, sizeof(T));
      Self::template members<Members::raw>(place);
    } else {
      __heddle_object_not_made(Self::type());
    }
  }

  template <class T>
  static void refill(T* place) {
    Self::template members<Members::constructed>(place);
  }
};

/// A class with constructors. The list has the public ones whose arguments can be made. For a class that
/// declares none, it has those that it may inherit, after the implicit one.
template <class Self, bool DeclaresNone, class... Listed>
struct Class : Recipe {
  static constexpr bool runs_user_constructor = true;

  template <class T>
  static void construct(T* place) {
    constexpr Size usable = (Size{0} + ... + Size{Listed::template can_make<T>()});
    if (usable == 0) __heddle_object_not_made(Self::type());
    constexpr Size implicit = DeclaresNone && Constructor<false>::can_make<T>();
    if (usable - implicit < Constructors<T>::count) __heddle_constructor_not_tried(Self::type());
    __heddle_recipes::construct_by(place, __heddle_choose_alternative(usable), List<Listed...>());
    Self::template members<Members::constructed>(place);
  }
};

}  // namespace __heddle_recipes

#endif
