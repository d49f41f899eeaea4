"""Word forms: which cells hold them, and how they divide into stems and endings."""
