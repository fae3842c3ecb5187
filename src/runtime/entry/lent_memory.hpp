// Memory of the program's that a library keeps using after the call that was given it: the buffer of a file
// or a stream, and a string in the environment.
#pragma once

#include <cstdio>

#include "runtime/base/process.hpp"

namespace heddle::rt::inline entry {

/// Whether the object is one that the program allocates and ends, and no library's own.
bool is_lent(Word pointer);
/// Whether the pointer is into an object whose life has ended.
bool dangles(Word pointer);

enum class FileUse : std::uint8_t { any, closing };

/// Checks the memory that the file reads and writes besides its own.
void check_memory_of_file(FILE* file, FileUse use);
/// For `fflush(NULL)` and `exit`.
void check_files_before_flush();

}  // namespace heddle::rt::inline entry
