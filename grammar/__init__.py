"""The Lark grammar of AGN, shipped as package data."""
