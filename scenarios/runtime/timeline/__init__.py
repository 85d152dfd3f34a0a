"""What a scenario's own tables make happen: the timeline, the keys and the events."""
