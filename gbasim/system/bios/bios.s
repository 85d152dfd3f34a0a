@ Our own GBA BIOS, written from GBATEK's description of each call.
@
@ The calls that wait or move memory are ARM code, so they take bus time, land over their duration,
@ and can be interrupted, as on a console. Arithmetic is left to calls.py.
@
@ Left out: the boot logo, the sound driver (its calls return at once), and sending a multiboot
@ image (the call reports failure).
@
@ After an edit, run: python -m tools.build_bios

        .syntax unified
        .arm

        .equ    IO, 0x04000000
        .equ    SOUNDBIAS, 0x088                @ these four are offsets from IO
        .equ    IME, 0x208
        .equ    HALTCNT, 0x301
        .equ    DISPCNT, 0x000
        .equ    IRQ_HANDLER, -4                 @ these three reach the end of IWRAM by its mirror
        .equ    RESET_TO_EWRAM, -6
        .equ    WAIT_FLAGS, -8

        .equ    IRQ_MODE, 0x12
        .equ    SUPERVISOR_MODE, 0x13
        .equ    SYSTEM_MODE, 0x1F
        .equ    NO_IRQ, 0x80
        .equ    NO_FIQ, 0x40

        .equ    FILL, 1 << 24                   @ in r2 of CpuSet and CpuFastSet
        .equ    WORDS, 1 << 26

@ A name that profiles show.
        .macro  routine name
        .global \name
\name:
        .endm

@ Run one of calls.py's kernels on r0-r3.
        .macro  compute number
        mov     r12, #\number
        .word   CALL_OPCODE
        .endm

@ A program that reads the BIOS gets the last opcode fetched from it, two words past the
@ instruction that left it. Some games depend on the values that a console gives.
        .macro  leave_on_bus value
        .word   0, \value
        .endm

@ Return if r0 points into the BIOS, which protects itself from being copied.
        .macro  refuse_bios_source
        tst     r0, #0x0E000000
        bxeq    lr
        .endm

@ Read a compressed stream's header, leaving its unpacked size. Return if that is 0.
        .macro  read_size size
        refuse_bios_source
        ldr     \size, [r0], #4
        movs    \size, \size, lsr #8
        bxeq    lr
        .endm

@ VRAM takes no single bytes. Hold a byte for an even address in r12, and write it with the next.
        .macro  store_paired byte
        tst     r1, #1
        andeq   r12, \byte, #0xFF
        orrne   r12, r12, \byte, lsl #8
        strhne  r12, [r1, #-1]
        add     r1, r1, #1
        .endm

        .macro  store_byte byte
        strb    \byte, [r1], #1
        .endm


@ Exceptions

routine Vectors
        b       HardReset
        movs    pc, lr                          @ an undefined instruction is skipped
        b       SoftwareInterrupt
        subs    pc, lr, #4                      @ the GBA raises neither abort
        subs    pc, lr, #4
        subs    pc, lr, #4
        b       Interrupt
        subs    pc, lr, #4                      @ nor FIQ

routine Interrupt
        push    {r0-r3, r12, lr}
        mov     r0, #IO
        adr     lr, 1f
        ldr     pc, [r0, #IRQ_HANDLER]
1:      pop     {r0-r3, r12, lr}
        subs    pc, lr, #4                      @ also what the handler finds on the bus
        leave_on_bus 0xE55EC002

@ A call runs in system mode on the caller's stack, and may change r0, r1 and r3.
routine SoftwareInterrupt
        push    {r11, r12, lr}
        ldrb    r12, [lr, #-2]                  @ the call's number, in ARM and Thumb alike
        adr     r11, calls
        ldr     r12, [r11, r12, lsl #2]
        mrs     r11, spsr
        push    {r11}
        and     r11, r11, #NO_IRQ
        orr     r11, r11, #SYSTEM_MODE
        msr     cpsr_fc, r11
        push    {r2, lr}
        adr     lr, 1f
        bx      r12
1:      pop     {r2, lr}
        mov     r12, #SUPERVISOR_MODE | NO_IRQ | NO_FIQ
        msr     cpsr_fc, r12
        pop     {r11}
        msr     spsr_fc, r11
        pop     {r11, r12, lr}
        movs    pc, lr
        leave_on_bus 0xE3A02004

calls:
        .word   SoftReset, RegisterRamReset, Halt, Stop                         @ 0x00
        .word   IntrWait, VBlankIntrWait, Div, DivArm                           @ 0x04
        .word   Sqrt, ArcTan, ArcTan2, CpuSet                                   @ 0x08
        .word   CpuFastSet, GetBiosChecksum, BgAffineSet, ObjAffineSet          @ 0x0C
        .word   BitUnPack, LZ77UnCompWram, LZ77UnCompVram, HuffUnComp           @ 0x10
        .word   RLUnCompWram, RLUnCompVram                                      @ 0x14
        .word   Diff8bitUnFilterWram, Diff8bitUnFilterVram                      @ 0x16
        .word   Diff16bitUnFilter, SoundBias, Unsupported, Unsupported          @ 0x18
        .word   Unsupported, Unsupported, Unsupported, MidiKey2Freq             @ 0x1C
        .word   Unsupported, Unsupported, Unsupported, Unsupported              @ 0x20
        .word   Unsupported, MultiBoot, HardReset, CustomHalt                   @ 0x24
        .rept   0x100 - 0x28
        .word   Unsupported
        .endr

routine Unsupported
        bx      lr


@ Waiting

routine Halt
        mov     r2, #0
        b       CustomHalt

routine Stop
        mov     r2, #0x80
routine CustomHalt
        mov     r12, #IO
        strb    r2, [r12, #HALTCNT]
        bx      lr

routine VBlankIntrWait
        mov     r0, #1
        mov     r1, #1
@ r0: whether to discard flags that are set already. r1: the interrupts to wait for.
routine IntrWait
        push    {r4, lr}
        mov     r3, #0
        mov     r4, #1
        cmp     r0, #0
        beq     2f
        bl      take_flags
1:      strb    r3, [r12, #HALTCNT]
2:      bl      take_flags
        beq     1b
        pop     {r4, lr}
        bx      lr

@ Clear the awaited flags that the game's handler has set. Z says that there were none.
take_flags:
        mov     r12, #IO
        strb    r3, [r12, #IME]
        ldrh    r2, [r12, #WAIT_FLAGS]
        ands    r0, r1, r2
        bicne   r2, r2, r0
        strhne  r2, [r12, #WAIT_FLAGS]
        strb    r4, [r12, #IME]
        bx      lr


@ Resets

routine HardReset
        msr     cpsr_fc, #SYSTEM_MODE | NO_IRQ
        ldr     sp, =0x03007F00
        mov     r0, #0xFF
        bl      RegisterRamReset
        mov     r12, #IO
        strb    r12, [r12, #RESET_TO_EWRAM]
routine SoftReset
        mov     r12, #IO
        ldrb    r2, [r12, #RESET_TO_EWRAM]
        strb    r12, [r12, #IME]                @ the handler's address is about to be cleared
        mov     r0, #0
        msr     cpsr_fc, #SUPERVISOR_MODE | NO_IRQ
        ldr     sp, =0x03007FE0
        mov     lr, #0
        msr     spsr_fc, r0
        msr     cpsr_fc, #IRQ_MODE | NO_IRQ
        ldr     sp, =0x03007FA0
        mov     lr, #0
        msr     spsr_fc, r0
        msr     cpsr_fc, #SYSTEM_MODE | NO_IRQ
        ldr     sp, =0x03007F00
        sub     r1, r12, #0x200
1:      str     r0, [r1], #4
        cmp     r1, r12
        bne     1b
        cmp     r2, #0
        moveq   lr, #0x08000000
        movne   lr, #0x02000000
        ldmdb   r12, {r0-r12}                   @ zeros
        msr     cpsr_fc, #SYSTEM_MODE
        bx      lr
        leave_on_bus 0xE129F000

@ r0: a bit for each memory or group of registers, as in the two tables below.
routine RegisterRamReset
        push    {r4-r10, lr}
        mov     r10, r0
        mov     r12, #IO
        mov     r0, #0x80                       @ forced blank, whatever the flags
        strh    r0, [r12, #DISPCNT]
        adr     r11, reset_registers
1:      ldrh    r0, [r11], #2
        ldrh    r1, [r11], #2
        ldrh    r2, [r11], #2
        ldrh    r3, [r11], #2
        tst     r0, r10
        beq     3f
2:      strh    r3, [r12, r1]
        add     r1, r1, #2
        cmp     r1, r2
        blo     2b
3:      cmp     r0, #0
        bne     1b
        adr     r11, reset_memories
4:      ldmia   r11!, {r0, r1, r12}
        tst     r0, r10
        beq     5f
        mov     r2, #0
        bl      fill_blocks
5:      adr     r0, reset_registers
        cmp     r11, r0
        blo     4b
        pop     {r4-r10, lr}
        bx      lr

reset_memories:                                 @ flag, start, end
        .word   0x01, 0x02000000, 0x02040000    @ EWRAM
        .word   0x08, 0x06000000, 0x06018000    @ VRAM
        .word   0x10, 0x07000000, 0x07000400    @ OAM
        .word   0x04, 0x05000000, 0x05000400    @ the palette
        .word   0x02, 0x03000000, 0x03007E00    @ IWRAM, below the stacks
reset_registers:                                @ flag, start, end, value
        .hword  0x80, 0x208, 0x20A, 0           @ IME
        .hword  0x80, 0x200, 0x202, 0           @ IE
        .hword  0x80, 0x204, 0x206, 0           @ WAITCNT
        .hword  0x80, 0x004, 0x058, 0           @ video
        .hword  0x80, 0x020, 0x022, 0x100       @ identity matrices
        .hword  0x80, 0x026, 0x028, 0x100
        .hword  0x80, 0x030, 0x032, 0x100
        .hword  0x80, 0x036, 0x038, 0x100
        .hword  0x80, 0x0B0, 0x0E0, 0           @ DMA
        .hword  0x80, 0x100, 0x110, 0           @ timers
        .hword  0x80, 0x132, 0x134, 0           @ KEYCNT
        .hword  0x80, 0x202, 0x204, 0xFFFF      @ IF
        .hword  0x20, 0x120, 0x12C, 0           @ serial
        .hword  0x20, 0x134, 0x136, 0x8000
        .hword  0x20, 0x140, 0x15A, 0
        .hword  0x40, 0x060, 0x086, 0           @ sound
        .hword  0x40, 0x088, 0x08A, 0x200
        .hword  0x40, 0x090, 0x0A0, 0
        .hword  0, 0, 0, 0
        .pool


@ Arithmetic

routine DivArm
        mov     r3, r0
        mov     r0, r1
        mov     r1, r3
routine Div
        compute DIVIDE
        bx      lr

routine Sqrt
        compute SQUARE_ROOT
        bx      lr

routine ArcTan
        compute ARC_TANGENT
        bx      lr

routine ArcTan2
        compute ARC_TANGENT_2
        bx      lr

routine GetBiosChecksum
        ldr     r0, =0xBAAE187F                 @ a GBA's, which programs tell from a DS's
        mov     r1, #1
        mov     r3, #0x4000
        bx      lr
        .pool

@ Read two scales and an angle at r0, and leave the matrix PA, PB, PC, PD in r4-r7.
        .macro  read_matrix
        ldrb    r12, [r0, #5]                   @ only the angle's high byte counts
        ldr     r11, =SineTable
        add     r12, r11, r12, lsl #1
        ldrsh   r11, [r12]
        ldrsh   r12, [r12, #128]                @ the cosine, a quarter turn on
        ldrsh   r5, [r0]
        ldrsh   r7, [r0, #2]
        mul     r4, r12, r5
        mul     r5, r11, r5
        mul     r6, r11, r7
        mul     r7, r12, r7
        mov     r4, r4, asr #14
        mov     r5, r5, asr #14
        rsb     r5, r5, #0
        mov     r6, r6, asr #14
        mov     r7, r7, asr #14
        .endm

@ r0: sources. r1: destinations. r2: how many.
routine BgAffineSet
        push    {r4-r9}
1:      subs    r2, r2, #1
        blt     2f
        ldmia   r0!, {r8, r9}                   @ the centre, in the background
        ldr     r3, [r0], #4                    @ and on the screen
        read_matrix
        add     r0, r0, #8
        mov     r11, r3, lsl #16
        mov     r11, r11, asr #16
        rsb     r11, r11, #0
        mov     r12, r3, asr #16
        rsb     r12, r12, #0
        mla     r8, r4, r11, r8
        mla     r8, r5, r12, r8
        mla     r9, r6, r11, r9
        mla     r9, r7, r12, r9
        strh    r4, [r1], #2
        strh    r5, [r1], #2
        strh    r6, [r1], #2
        strh    r7, [r1], #2
        stmia   r1!, {r8, r9}
        b       1b
2:      pop     {r4-r9}
        bx      lr

@ r0: sources. r1: destination. r2: how many. r3: bytes from one element to the next.
routine ObjAffineSet
        push    {r4-r7}
1:      subs    r2, r2, #1
        blt     2f
        read_matrix
        add     r0, r0, #8
        strh    r4, [r1], r3
        strh    r5, [r1], r3
        strh    r6, [r1], r3
        strh    r7, [r1], r3
        b       1b
2:      pop     {r4-r7}
        bx      lr
        .pool


@ Copies. r0: source. r1: destination. r2: a count of 21 bits, and the flags FILL and WORDS.

@ These loops test at the top, which makes each unit cost what it does on a console.
routine CpuSet
        refuse_bios_source
        mov     r12, r2, lsl #11
        tst     r2, #WORDS
        beq     set_halfwords
        add     r12, r1, r12, lsr #9
        tst     r2, #FILL
        bne     2f
1:      cmp     r1, r12
        bxeq    lr
        ldmia   r0!, {r3}
        stmia   r1!, {r3}
        b       1b
2:      ldmia   r0!, {r3}
3:      cmp     r1, r12
        bxeq    lr
        stmia   r1!, {r3}
        b       3b

set_halfwords:
        mov     r12, r12, lsr #10
        mov     r11, #0
        tst     r2, #FILL
        bne     2f
1:      cmp     r11, r12
        bxeq    lr
        ldrh    r3, [r0, r11]
        strh    r3, [r1, r11]
        add     r11, r11, #2
        b       1b
2:      ldrh    r3, [r0]
3:      cmp     r11, r12
        bxeq    lr
        strh    r3, [r1, r11]
        add     r11, r11, #2
        b       3b

routine CpuFastSet
        refuse_bios_source
        push    {r4-r9, lr}
        mov     r12, r2, lsl #11
        add     r12, r1, r12, lsr #9
        tst     r2, #FILL
        bne     2f
1:      cmp     r1, r12
        ldmialo r0!, {r2-r9}
        stmialo r1!, {r2-r9}
        blo     1b
        b       3f
2:      ldr     r2, [r0]
        bl      fill_blocks
3:      pop     {r4-r9, lr}
        bx      lr

@ Fill from r1 to r12 with r2, in whole blocks of 32 bytes. Uses r3-r9.
fill_blocks:
        .irp    register, r3, r4, r5, r6, r7, r8, r9
        mov     \register, r2
        .endr
1:      cmp     r1, r12
        stmialo r1!, {r2-r9}
        blo     1b
        bx      lr


@ Decompression. r0: source. r1: destination.

@ r2: the source's length, the two widths in bits, and a number to add.
routine BitUnPack
        refuse_bios_source
        push    {r4-r10}
        ldrh    r4, [r2]                        @ bytes left
        ldrb    r5, [r2, #2]                    @ source width
        ldrb    r6, [r2, #3]                    @ destination width
        ldr     r7, [r2, #4]
        and     r8, r7, #1 << 31                @ whether zeros have the number added too
        bic     r7, r7, #1 << 31
        movs    r9, r5
        beq     3f
        mov     r9, #1
        rsb     r9, r9, r9, lsl r5              @ the mask of a source unit
        mov     r10, #0                         @ the word being filled
        mov     r11, #0                         @ and its bits so far
1:      subs    r4, r4, #1
        blt     3f
        ldrb    r3, [r0], #1
        mov     r2, #0
2:      and     r12, r9, r3, lsr r2
        cmp     r12, #0
        cmpeq   r8, #0
        addne   r12, r12, r7
        orr     r10, r10, r12, lsl r11
        add     r11, r11, r6
        cmp     r11, #32
        strhs   r10, [r1], #4
        movhs   r10, #0
        movhs   r11, #0
        add     r2, r2, r5
        cmp     r2, #8
        blo     2b
        b       1b
3:      pop     {r4-r10}
        bx      lr

@ As on a console, the last run is written whole even if it passes the stated size.
        .macro  lz77 store
        read_size r2
        push    {r4-r6}
1:      ldrb    r4, [r0], #1                    @ a flag for each of eight blocks
        mov     r5, #8
2:      subs    r5, r5, #1
        blt     1b
        ldrb    r3, [r0], #1
        tst     r4, #0x80
        bne     3f
        \store  r3
        sub     r2, r2, #1
        b       5f
3:      ldrb    r6, [r0], #1
        and     r11, r3, #0x0F
        orr     r6, r6, r11, lsl #8
        add     r6, r6, #1                      @ the distance back
        mov     r11, r3, lsr #4
        add     r11, r11, #3                    @ the length
        sub     r2, r2, r11
4:      ldrb    r3, [r1, -r6]
        \store  r3
        subs    r11, r11, #1
        bgt     4b
5:      mov     r4, r4, lsl #1
        cmp     r2, #0
        bgt     2b
        pop     {r4-r6}
        bx      lr
        .endm

routine LZ77UnCompWram
        lz77    store_byte

routine LZ77UnCompVram
        bic     r1, r1, #1
        lz77    store_paired

routine HuffUnComp
        refuse_bios_source
        push    {r4-r10}
        ldr     r2, [r0], #4
        ands    r4, r2, #0x0F                   @ bits in a unit
        movsne  r2, r2, lsr #8                  @ bytes left
        beq     3f
        ldrb    r3, [r0]
        add     r5, r0, #1                      @ the root
        add     r0, r0, r3, lsl #1
        add     r0, r0, #2
        mov     r10, r0                         @ the tree's end
        mov     r6, r5                          @ the present node
        mov     r7, #0                          @ the word being filled
        mov     r8, #0                          @ and its bits so far
1:      ldr     r9, [r0], #4
        mov     r11, #32
2:      subs    r11, r11, #1
        blt     1b
        ldrb    r3, [r6]
        and     r12, r3, #0x3F
        bic     r6, r6, #1
        add     r6, r6, r12, lsl #1
        movs    r9, r9, lsl #1                  @ the next bit chooses a child
        adc     r6, r6, #2
        movcs   r3, r3, lsl #1
        cmp     r6, r10
        bhs     3f                              @ a damaged tree might never reach a leaf
        tst     r3, #0x80
        beq     2b
        ldrb    r3, [r6]
        mov     r6, r5
        orr     r7, r7, r3, lsl r8
        add     r8, r8, r4
        cmp     r8, #32
        blo     2b
        str     r7, [r1], #4
        mov     r7, #0
        mov     r8, #0
        subs    r2, r2, #4
        bgt     2b
3:      pop     {r4-r10}
        bx      lr

        .macro  run_length store
        read_size r2
1:      ldrb    r3, [r0], #1
        and     r11, r3, #0x7F
        tst     r3, #0x80
        bne     3f
        add     r11, r11, #1
        sub     r2, r2, r11
2:      ldrb    r3, [r0], #1
        \store  r3
        subs    r11, r11, #1
        bgt     2b
        b       5f
3:      add     r11, r11, #3
        sub     r2, r2, r11
        ldrb    r3, [r0], #1
4:      \store  r3
        subs    r11, r11, #1
        bgt     4b
5:      cmp     r2, #0
        bgt     1b
        bx      lr
        .endm

routine RLUnCompWram
        run_length store_byte

routine RLUnCompVram
        bic     r1, r1, #1
        run_length store_paired

        .macro  unfilter_bytes store
        read_size r2
        mov     r11, #0
1:      ldrb    r3, [r0], #1
        add     r11, r11, r3
        \store  r11
        subs    r2, r2, #1
        bgt     1b
        bx      lr
        .endm

routine Diff8bitUnFilterWram
        unfilter_bytes store_byte

routine Diff8bitUnFilterVram
        bic     r1, r1, #1
        unfilter_bytes store_paired

routine Diff16bitUnFilter
        read_size r2
        mov     r11, #0
1:      ldrh    r3, [r0], #2
        add     r11, r11, r3
        strh    r11, [r1], #2
        subs    r2, r2, #2
        bgt     1b
        bx      lr


@ Sound, and the link cable

@ Slide the bias level to 0 if r0 is 0, and otherwise to 0x200.
routine SoundBias
        cmp     r0, #0
        movne   r0, #0x200
        mov     r12, #IO
        ldrh    r1, [r12, #SOUNDBIAS]
        and     r3, r1, #0xC000                 @ the resolution is kept
        bic     r1, r1, #0xFC00
        bic     r1, r1, #1
1:      cmp     r1, r0
        bxeq    lr
        addlo   r1, r1, #2
        subhi   r1, r1, #2
        orr     r2, r1, r3
        strh    r2, [r12, #SOUNDBIAS]
        mov     r2, #8
2:      subs    r2, r2, #1
        bpl     2b
        b       1b

@ r0: a sample's header. r1: a MIDI key. r2: 256ths of a semitone.
routine MidiKey2Freq
        ldr     r0, [r0, #4]
        compute KEY_TO_FREQUENCY
        bx      lr

routine MultiBoot
        mov     r0, #1                          @ no other console answers
        bx      lr

@ A turn and a quarter, 256 steps to the turn, where 1.0 is 0x4000. The build writes it.
routine SineTable
        .include "sines.s"
