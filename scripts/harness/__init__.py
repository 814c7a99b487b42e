"""What scripts/platforms and scripts/stock-backends are made of."""
