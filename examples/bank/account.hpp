#pragma once

#include <mutex>

class Account {
 public:
  explicit Account(int balance) : balance_(balance) {}

  int balance() const;
  void deposit(int amount);
  /// Returns false, and takes nothing, if the balance is too low.
  bool withdraw(int amount);

 private:
  mutable std::mutex mutex_;
  int balance_;
};
