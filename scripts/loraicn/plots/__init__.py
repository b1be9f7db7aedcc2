"""Figures from a folder of results."""
