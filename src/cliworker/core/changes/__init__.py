"""What a worker changed: showing it, taking it back, and merging it from a private copy."""
