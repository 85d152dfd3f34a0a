"""The console around the processor: its memory map, DMA, timers, interrupts and cartridge."""
