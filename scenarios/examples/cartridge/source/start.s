/* The cartridge's header, and what must happen before C can run. The BIOS has set the stacks. */
    .file   "start.s"
    .syntax unified
    .arm
    .section .header, "ax"
    .global _start
    .type   _start, %function
_start:
    b       boot
    .space  156                 @ where gbafix puts the logo
    .ascii  "JELLYFISH\0\0\0"   @ title
    .space  6                   @ game and maker codes
    .byte   0x96                @ fixed
    .space  10                  @ unit, device and version
    .byte   0xA7                @ makes the bytes from the title on add up to -0x19
    .space  2

boot:
    ldr     r0, =__data_start   @ give variables their first values...
    ldr     r1, =__data_end
    ldr     r2, =__data_source
1:  cmp     r0, r1
    ldrlo   r3, [r2], #4
    strlo   r3, [r0], #4
    blo     1b

    ldr     r0, =__bss_start    @ ...and clear those that have none
    ldr     r1, =__bss_end
    mov     r3, #0
2:  cmp     r0, r1
    strlo   r3, [r0], #4
    blo     2b

    ldr     r0, =main           @ which is Thumb code, and never returns
    bx      r0
    .pool
    .size   _start, . - _start
