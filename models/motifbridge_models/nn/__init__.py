"""What every model family shares: blocks, sampling, training, weights and runners."""
