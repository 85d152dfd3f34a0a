"""Locomotive BASIC 1.1, as on a CPC 6128, with the 8BP library's commands."""
