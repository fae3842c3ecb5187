# The runtime takes the headers alone: it may not depend on the C++ library.
add_library(heddle_trace_headers INTERFACE)
heddle_expose_headers(heddle_trace_headers INTERFACE)

heddle_layer(trace USES heddle_support)
