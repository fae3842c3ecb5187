heddle_layer(runner USES heddle_trace)
