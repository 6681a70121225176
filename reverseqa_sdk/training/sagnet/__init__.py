"""Train SAGNet: templates, their styles, the network and its model folder."""
