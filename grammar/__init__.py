"""The Lark grammars of AGN, shipped as package data."""
