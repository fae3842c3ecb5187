// What the OpenMP model asks of heddle's runtime. runtime/sync/openmp.hpp describes each of these, and
// runtime/entry/openmp.cpp says what it does when the program runs without heddle.
#pragma once

#include <pthread.h>

#include <cstddef>

extern "C" {

void __heddle_openmp_assume(const char* predicate);
void __heddle_openmp_assume_team_size(int size);
[[noreturn]] void __heddle_openmp_refuse(const char* operation);
[[noreturn]] void __heddle_openmp_lack_resources();

unsigned __heddle_openmp_choose(unsigned alternatives);

unsigned __heddle_openmp_patterns();
void __heddle_openmp_need_patterns(unsigned count);

bool __heddle_openmp_queues_tasks();
void __heddle_openmp_before_task_thread(std::size_t own_thread_locals);
void __heddle_openmp_begin_task_thread();
[[noreturn]] void __heddle_openmp_need_queue();
void __heddle_openmp_await(pthread_t thread);
void __heddle_openmp_count_busy(const void* team, int change, int size);

void __heddle_openmp_count_idle(int change);

void __heddle_openmp_lock(int* word);
void __heddle_openmp_unlock(int* word);
}
