"""Putting records into files: `writing` them anew, `saving` them in place, and `corrections` of their tags.

To save in place, `editing` asks the format's editor for new bytes, and checks them.
"""
