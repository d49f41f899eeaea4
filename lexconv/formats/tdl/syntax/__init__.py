"""The text of TDL: its parser, syntax tree, includes, comments and spelling."""
