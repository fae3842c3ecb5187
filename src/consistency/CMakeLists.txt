heddle_layer(consistency USES heddle_trace)
