"""Turns the definitions of a TDL input into a hierarchy."""
