heddle_layer(workers USES heddle_findings heddle_runner heddle_search heddle_verdict
                     PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(heddle_workers PUBLIC HEDDLE_VERSION="${PROJECT_VERSION}")
configure_file(cluster.py ${HEDDLE_LIBRARY_DIR}/cluster.py COPYONLY)
