heddle_layer(runner USES heddle_trace)
set_source_files_properties(java/java.cpp PROPERTIES COMPILE_DEFINITIONS HEDDLE_JAVA="${HEDDLE_JAVA}")
