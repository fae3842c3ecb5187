cmake_minimum_required(VERSION 3.20)
project(bank CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(GTest REQUIRED)
find_package(Threads REQUIRED)
enable_testing()

add_library(bank account.cpp)
target_link_libraries(bank PUBLIC Threads::Threads)

add_executable(account_test account_test.cpp)
target_link_libraries(account_test PRIVATE bank GTest::gtest_main)
add_test(NAME account_test COMMAND account_test)

# These two lines are all that heddle needs.
find_package(heddle REQUIRED)
heddle_add_check(account_test OPTIONS --time 2m)
