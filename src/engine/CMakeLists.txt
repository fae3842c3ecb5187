if(NOT EXISTS ${PROJECT_SOURCE_DIR}/src/runner/CMakeLists.txt)
  return()
endif()

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(yaml-cpp REQUIRED)

heddle_layer(engine USES heddle_report heddle_runner heddle_search heddle_solver
                    PRIVATE fmt::fmt nlohmann_json::nlohmann_json yaml-cpp)
# The JSON library is slow to optimise.
set_source_files_properties(witness.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
