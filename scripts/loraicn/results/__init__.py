"""OMNeT++'s result files, version 3: writing them, reading them, and tables made from them."""
