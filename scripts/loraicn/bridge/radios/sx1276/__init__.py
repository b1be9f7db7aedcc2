"""Semtech's SX1276: its driver, on Linux's devices or on an emulated chip."""
