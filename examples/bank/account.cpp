#include "account.hpp"

int Account::balance() const {
  const std::lock_guard lock(mutex_);
  return balance_;
}

void Account::deposit(int amount) {
  const std::lock_guard lock(mutex_);
  balance_ += amount;
}

// Nothing races, but the balance can change between the test and the withdrawal.
bool Account::withdraw(int amount) {
  if (balance() < amount) return false;
  const std::lock_guard lock(mutex_);
  balance_ -= amount;
  return true;
}
