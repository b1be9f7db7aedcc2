"""The real-time host: the model against the clock, with a real radio and real NDN clients."""
