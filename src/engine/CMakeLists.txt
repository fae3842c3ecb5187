find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(yaml-cpp REQUIRED)

heddle_layer(engine USES heddle_report heddle_runner heddle_search heddle_solver
                    PRIVATE fmt::fmt nlohmann_json::nlohmann_json yaml-cpp)
# The JSON library is slow to optimise.
set_source_files_properties(codec.cpp witness.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
configure_file(replay.gdb ${HEDDLE_LIBRARY_DIR}/replay.gdb COPYONLY)
target_compile_definitions(heddle_engine PUBLIC HEDDLE_VERSION="${PROJECT_VERSION}")
configure_file(workers/cluster.py ${HEDDLE_LIBRARY_DIR}/cluster.py COPYONLY)
