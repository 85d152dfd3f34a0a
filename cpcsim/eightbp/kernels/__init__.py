"""The library's work on sprites, as kernels. `jobs` is the entry that leads to most of them."""
