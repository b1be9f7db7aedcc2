"""Running many runs: checking them first, sharing them out, and keeping what they produce."""
