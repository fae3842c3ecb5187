# Messages use the wording helpers of report/text.hpp.
heddle_layer(project USES heddle_runner PRIVATE heddle_report fmt::fmt nlohmann_json::nlohmann_json yaml-cpp)
