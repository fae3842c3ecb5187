find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)

# The generators, the enumerators and the shrinker link nothing of heddle's.
add_library(
  oracle_programs STATIC
  axiomatic.cpp axioms.cpp c_source.cpp class_counter.cpp enumerator.cpp execution.cpp generator.cpp
  happens_before.cpp instructions.cpp litmus.cpp machine.cpp operation.cpp program.cpp shrinker.cpp truth.cpp
  twins.cpp variations.cpp weak_programs.cpp)
target_include_directories(oracle_programs PUBLIC .)
target_link_libraries(oracle_programs PRIVATE fmt::fmt)

add_library(oracle_judge STATIC classes.cpp contenders.cpp driver.cpp judge.cpp relay.cpp rules.cpp)
target_link_libraries(oracle_judge PUBLIC oracle_programs heddle_consistency heddle_search heddle_runner fmt::fmt)
target_compile_definitions(oracle_judge PRIVATE HEDDLE_CC="$<TARGET_FILE:heddle-cc>" PLAIN_CC="${CMAKE_C_COMPILER}")
add_dependencies(oracle_judge heddle-cc heddle-rt heddle-models)

add_executable(heddle-fuzz main.cpp)
set_target_properties(heddle-fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_compile_options(heddle-fuzz PRIVATE -O0)
target_link_libraries(heddle-fuzz PRIVATE oracle_judge CLI11::CLI11)

heddle_unit_tests(oracle oracle_judge)
target_compile_definitions(oracle_tests PRIVATE ORACLE_REGRESSIONS="${CMAKE_CURRENT_SOURCE_DIR}/regressions")
