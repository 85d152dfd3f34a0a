/* Puts the files of art/ in the ROM. They are plain video memory, as `grit -ftb` writes it. */
    .file   "art.s"
    .section .rodata

/* Each file follows its length in bytes: an `Art` of art.h. */
    .macro  art name, file
    .balign 4
    .global \name
    .type   \name, %object
\name:
    .word   2f - 1f
1:  .incbin "art/\file"
2:  .size   \name, . - \name
    .endm

    art     jellyfish_pictures, jellyfish.img.bin
    art     jellyfish_palette, jellyfish.pal.bin
    art     sea_palette, sea.pal.bin
    art     reef_tiles, reef.img.bin
    art     reef_map, reef.map.bin
    art     water_tiles, water.img.bin
    art     water_map, water.map.bin
