find_package(fmt REQUIRED)

heddle_unit_tests(library heddle_runner fmt::fmt GTest::gmock)
target_sources(library_tests PRIVATE comparison.cpp)
target_compile_definitions(library_tests PRIVATE
  HEDDLE_CC="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/heddle-cc"
  NATIVE_CC="${CMAKE_C_COMPILER}"
  SUITE="${CMAKE_CURRENT_SOURCE_DIR}")
