"""What the models share: Transformer blocks, sampling, and takes from seeds."""
