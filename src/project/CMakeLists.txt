heddle_layer(project USES heddle_runner PRIVATE fmt::fmt nlohmann_json::nlohmann_json yaml-cpp)
