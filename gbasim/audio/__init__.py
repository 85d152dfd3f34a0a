"""The sound circuits, with a file for each. They play the log that the console keeps."""
