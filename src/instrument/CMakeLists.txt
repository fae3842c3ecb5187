find_program(HEDDLE_LLVM_CONFIG llvm-config-19 REQUIRED)
execute_process(COMMAND ${HEDDLE_LLVM_CONFIG} --includedir OUTPUT_VARIABLE llvm_headers
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

# LLVM's symbols come from the clang that loads the plugin.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/instrument/front_end/")
add_library(heddle-pass MODULE ${sources})
heddle_expose_headers(heddle-pass PRIVATE)
target_include_directories(heddle-pass SYSTEM PRIVATE ${llvm_headers})
target_link_libraries(heddle-pass PRIVATE heddle_trace)
target_compile_options(heddle-pass PRIVATE -O1)
# Reading the headers of LLVM is most of the work, so it is done once.
set_target_properties(heddle-pass PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_target_properties(heddle-pass PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden
                      VISIBILITY_INLINES_HIDDEN ON LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_LIBRARY_DIR})

# Of the other layers, the pass sees only the runtime's ABI and the library table.
foreach(contract runtime/abi.hpp runtime/library.def runtime/library)
  cmake_path(GET contract PARENT_PATH layer)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/layers/instrument/${layer})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${contract} ${PROJECT_BINARY_DIR}/layers/instrument/${contract} SYMBOLIC)
endforeach()

add_library(heddle-front-end MODULE front_end/constructor_count.cpp)
target_include_directories(heddle-front-end SYSTEM PRIVATE ${llvm_headers})
target_compile_options(heddle-front-end PRIVATE -O1)
set_target_properties(heddle-front-end PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_LIBRARY_DIR})
add_dependencies(heddle-pass heddle-front-end)

install(TARGETS heddle-pass heddle-front-end LIBRARY DESTINATION lib/heddle)
