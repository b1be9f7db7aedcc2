"""Real and emulated radios behind one interface, and the legal limits on them."""
