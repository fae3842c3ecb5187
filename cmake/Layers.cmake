# Each folder of src/ is a layer. A layer sees the headers of the layers that it names and no
# others, so an #include against the architecture does not compile.

# Lets users of TARGET write #include "<this folder>/...".
function(heddle_expose_headers target scope)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)
  target_include_directories(${target} ${scope} ${root})
endfunction()

# heddle_layer(NAME [USES library...] [PRIVATE library...]): the static library heddle_NAME, from
# every .cpp below this folder but main.cpp.
function(heddle_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(heddle_${name} STATIC ${sources})
  heddle_expose_headers(heddle_${name} PUBLIC)
  target_link_libraries(heddle_${name} PUBLIC ${layer_USES} PRIVATE ${layer_PRIVATE})
endfunction()

# Builds every program that heddle_unit_tests makes.
add_custom_target(unit-tests)

# heddle_unit_tests(NAME library...): one GoogleTest program from this folder's *_test.cpp.
function(heddle_unit_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${name}_tests ${sources})
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_compile_options(${name}_tests PRIVATE -O0)
  target_link_libraries(${name}_tests PRIVATE GTest::gtest_main ${ARGN})
  add_dependencies(unit-tests ${name}_tests)
  add_test(NAME unit/${name} COMMAND ${name}_tests)
endfunction()
