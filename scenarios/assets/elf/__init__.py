"""What a game's ELF file says about it: its functions, its variables and their types."""
