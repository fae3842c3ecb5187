heddle_unit_tests(compiler heddle_compiler heddle_trace)

add_test(NAME compiler/under_cmake
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/under_cmake.sh ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${CMAKE_COMMAND})
