// Tests that a class is linearizable (Herlihy and Wing, TOPLAS 1990): that calls from several threads give
// results which the same calls could give one at a time, in an order that keeps each call behind those that
// returned before it began.
//
//   heddle::Linearizable<Queue> test;
//   test.operation("push", &Queue::push);
//   test.operation("pop", &Queue::pop);
//   test.check({.threads = 2, .calls = 2});
//
// The operations and their arguments are inputs. Under an ordinary compiler, `check` runs one scenario.
#ifndef HEDDLE_LINEARIZABLE_HPP
#define HEDDLE_LINEARIZABLE_HPP

#pragma GCC system_header

#include <functional>
#include <heddle/linearizable/call.hpp>
#include <heddle/linearizable/history.hpp>
#include <heddle/linearizable/scenario.hpp>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace heddle {

/// `Model` is a plain class that says what is right. With none, the subject run by one thread says so.
template <class Subject, class Model = void>
class Linearizable {
  static constexpr bool has_model = !std::is_void_v<Model>;
  using Reference = std::conditional_t<has_model, Model, Subject>;
  using Call = detail::Call<Subject, Reference>;

 public:
  class Operation {
   public:
    /// Threads count from 0. The calls that are made alone may still be of this operation.
    Operation& only_in_thread(int thread) {
      if (thread < 0) detail::wrong_use("threads count from 0");
      thread_ = thread;
      return *this;
    }

   private:
    friend Linearizable;
    std::string name_;
    int thread_ = detail::any_thread;
    std::function<std::unique_ptr<Call>()> draw_call_;
  };

  Linearizable() : make_subject_(make_by_default<Subject>) {}
  /// For a subject whose constructor needs arguments. `make_subject` returns a new one, or a `unique_ptr` to
  /// it.
  template <class Make, class = std::enable_if_t<std::is_invocable_v<Make&>>>
  explicit Linearizable(Make make_subject) {
    make_subject_ = [=]() mutable {
      if constexpr (std::is_same_v<std::invoke_result_t<Make&>, Subject>) {
        // This neither copies nor moves, which few concurrent classes could.
        return std::unique_ptr<Subject>(new Subject(make_subject()));
      } else {
        return std::unique_ptr<Subject>(make_subject());
      }
    };
  }

  /// `on_subject` is a member function, or a function whose first parameter is the subject. What it leaves in
  /// a parameter `T&` or `T*` is part of its result.
  template <class OnSubject>
  Operation& operation(std::string name, OnSubject on_subject) {
    static_assert(!has_model, "with a model, an operation needs a function on the model too");
    return add(std::move(name), on_subject, on_subject);
  }

  template <class OnSubject, class OnModel>
  Operation& operation(std::string name, OnSubject on_subject, OnModel on_model) {
    static_assert(has_model, "name the model's type too, as in heddle::Linearizable<Subject, Model>");
    return add(std::move(name), on_subject, on_model);
  }

  /// For a class whose results depend on which thread calls, as those of a reentrant lock do. Each order is
  /// then tried with as many threads as the scenario has, and not in one.
  void depends_on_thread() { depends_on_thread_ = true; }

  /// Checks each scenario up to that size.
  void check(ScenarioSize size = {}) const {
    validate(size);
    // Made first, the subject has the same address in each scenario.
    const std::unique_ptr<Subject> subject = make_subject_();
    if (subject == nullptr) detail::wrong_use("the function that makes the subject returned null");
    detail::History<Subject, Reference> history(draw_scenario(size), depends_on_thread_);
    if (!depends_on_thread_) __heddle_orders_in_one_thread();
    history.run(*subject);
    if (history.has_sequential_order([this] { return make_reference(); })) return;
    if (!has_model && history.has_one_caller())
      detail::wrong_use(
          "a new subject gives other results for the same calls from one thread. Keep its state out of "
          "static "
          "variables, return values and not addresses, or name a model");
    __heddle_not_linearizable(history.size(), !depends_on_thread_);
  }

 private:
  template <class T>
  static std::unique_ptr<T> make_by_default() {
    static_assert(std::is_default_constructible_v<T>,
                  "a model needs a default constructor. A subject needs one, or a function that makes it: "
                  "heddle::Linearizable<Subject> test([] { return Subject(...); })");
    return std::make_unique<T>();
  }

  [[nodiscard]] std::unique_ptr<Reference> make_reference() const {
    if constexpr (has_model) {
      return make_by_default<Model>();
    } else {
      return make_subject_();
    }
  }

  template <class OnSubject, class OnReference>
  Operation& add(std::string name, OnSubject on_subject, OnReference on_reference) {
    using Parameters = detail::ParametersOf<OnSubject, Subject>;
    using Drawn = detail::CallOf<Subject, Reference, OnSubject, OnReference, Parameters>;
    Operation& operation = *operations_.emplace_back(std::make_unique<Operation>());
    operation.name_ = std::move(name);
    operation.draw_call_ = [=] { return std::make_unique<Drawn>(on_subject, on_reference); };
    return operation;
  }

  void validate(ScenarioSize size) const {
    if (operations_.empty()) detail::wrong_use("add an operation before check()");
    detail::validate(size);
    for (const auto& operation : operations_)
      if (operation->thread_ >= size.threads)
        detail::wrong_use("only_in_thread names a thread that check() does not start; threads count from 0");
  }

  [[nodiscard]] std::vector<const Operation*> operations_in(int thread) const {
    std::vector<const Operation*> allowed;
    for (const auto& operation : operations_) {
      const bool is_free = thread == detail::any_thread || operation->thread_ == detail::any_thread;
      if (is_free || operation->thread_ == thread) allowed.push_back(operation.get());
    }
    return allowed;
  }

  [[nodiscard]] detail::Scenario<Call> draw_scenario(ScenarioSize size) const {
    std::vector<detail::Sequence> sequences = detail::sequences_of(size);
    for (detail::Sequence& sequence : sequences)
      if (operations_in(sequence.thread).empty()) sequence.length = 0;
    detail::draw_lengths(sequences);

    detail::Scenario<Call> scenario(sequences.size());
    for (std::size_t i = 0; i < sequences.size(); i++) {
      const std::vector<const Operation*> allowed = operations_in(sequences[i].thread);
      for (int position = 0; position < sequences[i].length; position++) {
        const unsigned first_input = __heddle_inputs_drawn();
        const Operation& operation = *allowed[detail::draw_below(allowed.size(), i + position)];
        scenario[i].push_back(operation.draw_call_());
        scenario[i].back()->announce(operation.name_, sequences[i].length_input, first_input);
      }
    }
    return scenario;
  }

  std::function<std::unique_ptr<Subject>()> make_subject_;
  std::vector<std::unique_ptr<Operation>> operations_;
  bool depends_on_thread_ = false;
};

}  // namespace heddle

#endif
