/* Code and constants stay in the cartridge. Variables live in the console's fast memory. */
ENTRY(_start)

MEMORY {
    rom (rx) : ORIGIN = 0x08000000, LENGTH = 32M
    iwram (w) : ORIGIN = 0x03000000, LENGTH = 28K /* the last 4K are for the stacks and the BIOS */
}

SECTIONS {
    .text : { KEEP(*(.header)) *(.text* .glue_7* .v4_bx) } > rom
    .rodata : { *(.rodata*) . = ALIGN(4); } > rom
    .data : ALIGN(4) { *(.data*) . = ALIGN(4); } > iwram AT > rom
    .bss (NOLOAD) : ALIGN(4) { *(.bss* COMMON) . = ALIGN(4); } > iwram
}

/* For start.s */
__data_source = LOADADDR(.data);
__data_start = ADDR(.data);
__data_end = ADDR(.data) + SIZEOF(.data);
__bss_start = ADDR(.bss);
__bss_end = ADDR(.bss) + SIZEOF(.bss);
