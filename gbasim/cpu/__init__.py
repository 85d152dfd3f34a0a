"""The ARM7TDMI, from ARM's data sheet (DDI 0029E) and, where that leaves things open, GBATEK."""
