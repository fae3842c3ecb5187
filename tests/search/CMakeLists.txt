heddle_unit_tests(search heddle_search)
target_compile_definitions(search_tests PRIVATE UNITS="${CMAKE_CURRENT_SOURCE_DIR}/units")
