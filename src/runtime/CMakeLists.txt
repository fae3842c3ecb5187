# The runtime lives inside other people's programs. It needs libc and the unwinder alone, and exports
# only its ABI and what it interposes.
add_library(heddle-rt SHARED)
set_target_properties(heddle-rt PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_LIBRARY_DIR} LINKER_LANGUAGE CXX)
target_link_options(heddle-rt PRIVATE -nostdlib++ LINKER:-z,now,-z,defs,-Bsymbolic-functions)
# The guard against side effects has to stand before any other library's constructor runs.
target_link_options(heddle-rt PRIVATE LINKER:-z,initfirst)
target_link_options(heddle-rt PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/hidden_symbols.map)
target_link_libraries(heddle-rt PRIVATE m)

add_compile_options(
  -fvisibility=hidden
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti;-fno-threadsafe-statics;-fvisibility-inlines-hidden>"
  "$<$<COMPILE_LANGUAGE:C>:-fexceptions>"
  "$<$<COMPILE_LANGUAGE:C,CXX>:-fasynchronous-unwind-tables;-fno-math-errno;-fno-plt;-mcx16;-U_FORTIFY_SOURCE>")
# A step passes through a dozen small files.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND NOT CMAKE_BUILD_TYPE STREQUAL Debug)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-flto>")
  target_link_options(heddle-rt PRIVATE -flto -fuse-ld=lld)
endif()

# runtime_layer(FOLDER [USES layer...] [SHOWS file...]): a layer sees its own headers, those of the layers that
# it uses, and the files of this folder that it or they show.
function(runtime_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;SHOWS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp ${name}/*.c ${name}/*.S)
  add_library(heddle_rt_${name} OBJECT ${sources})
  set(root ${PROJECT_BINARY_DIR}/layers/runtime-${name})
  file(MAKE_DIRECTORY ${root}/runtime)
  foreach(visible ${name} ${layer_SHOWS})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${visible} ${root}/runtime/${visible} SYMBOLIC)
  endforeach()
  target_include_directories(heddle_rt_${name} PUBLIC ${root})
  list(TRANSFORM layer_USES PREPEND heddle_rt_)
  target_link_libraries(heddle_rt_${name} PUBLIC heddle_trace_headers ${layer_USES})
  target_link_libraries(heddle-rt PRIVATE heddle_rt_${name})
endfunction()

runtime_layer(base SHOWS abi.hpp)
runtime_layer(symbolic USES base)
runtime_layer(memory USES symbolic)
runtime_layer(schedule USES memory)
runtime_layer(access USES schedule)
runtime_layer(sync USES access)
runtime_layer(kernel USES access)
runtime_layer(entry USES sync kernel SHOWS library.def library)

# glibc would otherwise define some of the stdio functions inline.
set_source_files_properties(entry/stdio_input.cpp PROPERTIES COMPILE_OPTIONS -fno-inline)
