# The models are compiled by heddle's own compilers, which CMake cannot use as a toolchain while it builds them.
file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  if(name MATCHES "\\.cpp$")
    set(compiler heddle-c++ -std=c++20 -fno-exceptions)
  else()
    set(compiler heddle-cc -std=c17 -D_GNU_SOURCE)
  endif()
  # glibc's headers would define some of the functions themselves, were it not for __NO_INLINE__.
  add_custom_command(OUTPUT ${name}.o
                     COMMAND ${compiler} -O2 -fPIC -fno-builtin -D__NO_INLINE__ -Wall -Werror -c ${source} -o ${name}.o
                     DEPENDS ${source} model.h heddle-cc heddle-c++ heddle-pass VERBATIM)
  list(APPEND objects ${name}.o)
endforeach()

add_library(heddle-models STATIC ${objects})
set_target_properties(heddle-models PROPERTIES LINKER_LANGUAGE C ARCHIVE_OUTPUT_DIRECTORY ${HEDDLE_LIBRARY_DIR})
install(TARGETS heddle-models ARCHIVE DESTINATION lib/heddle)

# Never built. It tells clang-tidy and editors how to read the models.
add_library(heddle-models-for-tools OBJECT EXCLUDE_FROM_ALL ${sources})
target_compile_definitions(heddle-models-for-tools PRIVATE _GNU_SOURCE __NO_INLINE__ __NO_CTYPE)
target_compile_options(heddle-models-for-tools PRIVATE -fno-builtin)
