"""The kernels of the video hardware: one file per chip, wired together in `cpcsim.scheduler`."""
