"""Changes the entries and classes of a TDL file in place."""
