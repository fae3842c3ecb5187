heddle_unit_tests(engine heddle_commands)
target_compile_definitions(engine_tests PRIVATE
  HEDDLE_CC="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/heddle-cc"
  PROGRAMS="${CMAKE_CURRENT_SOURCE_DIR}/programs"
  SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")

# For `./dev fuzz-readers`. The readers are compiled again, for coverage and with the sanitizers.
find_package(fmt REQUIRED)
add_executable(fuzz-readers EXCLUDE_FROM_ALL fuzz_readers.cpp
               ../../src/project/verification_task.cpp ../../src/findings/witness.cpp ../../src/report/text.cpp)
set_target_properties(fuzz-readers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzz-readers PRIVATE -O1 ${sanitizers})
target_link_libraries(fuzz-readers PRIVATE heddle_commands fmt::fmt ${sanitizers})
