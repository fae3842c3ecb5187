# The runtime lives inside other people's programs. It needs libc and the unwinder alone, and exports
# only its ABI and what it interposes.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.c *.S)
add_library(heddle-rt SHARED ${sources})
heddle_expose_headers(heddle-rt PRIVATE)
set_target_properties(heddle-rt PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_LIBRARY_DIR}
  C_VISIBILITY_PRESET hidden
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_compile_options(heddle-rt PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti;-fno-threadsafe-statics>"
  "$<$<COMPILE_LANGUAGE:C>:-fexceptions>"
  "$<$<COMPILE_LANGUAGE:C,CXX>:-fasynchronous-unwind-tables;-fno-math-errno;-fno-plt;-mcx16;-U_FORTIFY_SOURCE>")
# glibc would otherwise define some of the stdio functions inline.
set_source_files_properties(system/stdio_input.cpp PROPERTIES COMPILE_OPTIONS -fno-inline)
target_link_options(heddle-rt PRIVATE -nostdlib++ LINKER:-z,now,-z,defs,-Bsymbolic-functions)
# A step passes through a dozen small files.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND NOT CMAKE_BUILD_TYPE STREQUAL Debug)
  target_compile_options(heddle-rt PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-flto>")
  target_link_options(heddle-rt PRIVATE -flto -fuse-ld=lld)
endif()
target_link_libraries(heddle-rt PRIVATE heddle_trace_headers m)
