"""The AY-3-8912 sound chip: its registers, the log of writes to them, and the sound they make."""
