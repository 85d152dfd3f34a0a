"""The Debug tab: one set of panels for scenes, BASIC, ROMs and discs."""
