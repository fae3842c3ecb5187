# The models are compiled by heddle's own compilers, which CMake cannot use as a toolchain while it builds them.
file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
set(options
    -O2 -fPIC -fno-builtin -Wall -Wcomma -Werror
    # glibc's headers would otherwise define some of the functions themselves.
    -D__NO_INLINE__
    # The models become part of checked programs, whose hashes must not depend on where heddle was built.
    -ffile-prefix-map=${CMAKE_CURRENT_SOURCE_DIR}=/heddle/src/models -ffile-compilation-dir=/heddle)
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  if(name MATCHES "\\.cpp$")
    set(compiler heddle-c++ -std=c++20 -fno-exceptions)
  else()
    set(compiler heddle-cc -std=c17 -D_GNU_SOURCE)
  endif()
  add_custom_command(OUTPUT ${name}.o
                     COMMAND ${compiler} ${options} -c ${source} -o ${name}.o
                     DEPENDS ${source} model.h ../runtime/library/models.def heddle-cc heddle-c++ heddle-pass VERBATIM)
  list(APPEND objects ${name}.o)
endforeach()

add_library(heddle-models STATIC ${objects})
set_target_properties(heddle-models PROPERTIES LINKER_LANGUAGE C ARCHIVE_OUTPUT_DIRECTORY ${HEDDLE_LIBRARY_DIR})
install(TARGETS heddle-models ARCHIVE DESTINATION lib/heddle)

# Never built. It tells clang-tidy and editors how to read the models.
add_library(heddle-models-for-tools OBJECT EXCLUDE_FROM_ALL ${sources})
target_compile_definitions(heddle-models-for-tools PRIVATE _GNU_SOURCE __NO_INLINE__ __NO_CTYPE)
target_compile_options(heddle-models-for-tools PRIVATE -fno-builtin)
