"""Proposes new types for a grammar's lexicon, and moves its entries to them."""
