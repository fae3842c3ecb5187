// Ordinary tests, which nearly always pass.
#include "account.hpp"

#include <gtest/gtest.h>

#include <thread>

TEST(Account, DepositsAddUp) {
  Account account(0);
  std::thread other([&] { account.deposit(30); });
  account.deposit(70);
  other.join();
  EXPECT_EQ(account.balance(), 100);
}

TEST(Account, IsNeverOverdrawn) {
  Account account(100);
  std::thread other([&] { account.withdraw(70); });
  account.withdraw(70);
  other.join();
  EXPECT_EQ(account.balance(), 30);
}
