"""Plain data. Nothing here does input or output."""
