"""The picture processing unit: a file for each of its parts, as Numba kernels."""
