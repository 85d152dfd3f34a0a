"""Loading a scenario, and running it frame by frame."""
