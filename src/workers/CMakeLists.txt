# A worker recognises failures by their signatures, and the search confirms them between two jobs: both need
# findings/.
heddle_layer(workers USES heddle_findings heddle_runner heddle_search heddle_verdict
                     PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(heddle_workers PUBLIC HEDDLE_VERSION="${PROJECT_VERSION}")
# The JSON library is slow to optimise.
set_source_files_properties(format_1.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
configure_file(cluster.py ${HEDDLE_LIBRARY_DIR}/cluster.py COPYONLY)
