"""Plays a scenario's actions: those of the timeline, the keys and the events."""
