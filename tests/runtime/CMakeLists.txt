heddle_unit_tests(runtime heddle_runner)
target_compile_definitions(runtime_tests PRIVATE
  HEDDLE_CC="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/heddle-cc"
  PROGRAMS="${CMAKE_CURRENT_SOURCE_DIR}/programs")
