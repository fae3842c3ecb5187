heddle_layer(support)
