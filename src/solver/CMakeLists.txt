find_package(Threads REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)

heddle_layer(solver USES heddle_trace PRIVATE ${Z3_LIBRARY} Threads::Threads)
