"""What a star network will do, by formulas instead of simulation."""
