"""Hardware in the loop: the model against the clock, with some stations on a real radio."""
