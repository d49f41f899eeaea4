"""Writes a hierarchy as TDL, with the signature that its types need."""
