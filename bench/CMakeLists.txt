# run.py builds these when it needs them.
add_executable(unit-cost EXCLUDE_FROM_ALL unit_cost.cpp)
set_target_properties(unit-cost PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(unit-cost PRIVATE heddle_workers)
