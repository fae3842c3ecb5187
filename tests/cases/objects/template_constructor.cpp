// Only a constructor that heddle does not try can make the object that fails.
// CASE: --entry of_any_type => inconclusive reason:constructors
// CASE: --entry constrained => inconclusive reason:constructors
// CASE: --entry only_a_template => inconclusive reason:constructors
// CASE: --entry inherited_beside_its_own => inconclusive reason:constructors
// CASE: --entry out_of_reach => verified
#include <cassert>
#include <type_traits>

class Low {
 public:
  int low() const { return low_; }

 protected:
  int low_ = 0;
};

struct Range : Low {
  Range() = default;
  template <class T>
  Range(T low, T) { low_ = low; }
};

struct Constrained : Low {
  Constrained() = default;
  template <class T, class = std::enable_if_t<std::is_enum_v<T>>>
  Constrained(int low, T) { low_ = low; }
};

struct OnlyTemplate : Low {
  template <class T = int>
  explicit OnlyTemplate(T low = 0) { low_ = low; }
};

struct Base : Low {
  Base() = default;
  explicit Base(int low) { low_ = low; }
};

struct Heir : Base {
  using Base::Base;
  Heir(bool, bool) {}
};

struct Closed : Low {
  Closed() = default;
  template <class T>
  Closed(T, T) = delete;

 private:
  template <class T>
  explicit Closed(T low) { low_ = low; }
};

void of_any_type(const Range& range) { assert(range.low() != 77); }
void constrained(const Constrained& range) { assert(range.low() != 77); }
void only_a_template(const OnlyTemplate& range) { assert(range.low() != 77); }
void inherited_beside_its_own(const Heir& range) { assert(range.low() != 77); }
void out_of_reach(const Closed& range) { assert(range.low() != 77); }
