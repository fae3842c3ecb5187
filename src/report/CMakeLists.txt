find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

heddle_layer(report USES heddle_trace PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(heddle_report PRIVATE HEDDLE_VERSION="${PROJECT_VERSION}")
# Nothing here is on the path of a run, and the JSON library is slow to optimise.
target_compile_options(heddle_report PRIVATE $<$<CONFIG:Release>:-O1>)
