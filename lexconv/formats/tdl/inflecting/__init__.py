"""Writes an analysed hierarchy as a grammar that parses its word forms.

`derivations` takes each form from its lexeme's stem, one morph at a time. `rules` makes a lexical
rule of the steps that are alike, `patterns` finds its spelling, and `write` gives the TDL.
"""
