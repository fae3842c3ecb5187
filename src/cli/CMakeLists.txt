find_package(CLI11 REQUIRED)

heddle_layer(cli USES heddle_commands PRIVATE CLI11::CLI11 fmt::fmt)
# CLI11 is slow to optimise, and parses one line.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(heddle main.cpp)
target_link_libraries(heddle PRIVATE heddle_cli)
