; The firmware's restarts and its code in RAM: ROM switching, the interrupt's entry, and waiting.
; It is assembled with events.asm and routines.asm.
;
; As on a CPC, B' is always &7F and C' is the Gate Array's mode and ROM byte. The other alternate
; registers are scratch while interrupts are off. A label call_XXXX implements that entry of the
; jump block. The names in capitals come from addresses.py.

UPPER_OFF equ #08
LOWER_OFF equ #04
ROM_BITS equ #0C

; ---- The restarts, which are the same in RAM and in the lower ROM

	org #0000
	ld bc,#7F89
	out (c),c
	jp RESET
	org #0008
	jp low_jump
	jp low_pchl
	push bc
	ret
	jp side_call
	jp side_pchl
	push de
	ret
	jp far_call
	jp far_pchl
pchl:	jp (hl)
	org #0020
	jp ram_lam
	jp far_icall
	org #0028
	jp firm_jump
	org #0030
	rst 0
	org #0038
	jp interrupt
	ret

; ---- The high kernel, in RAM

	org #B900
	jp upper_enable
	jp upper_disable
	jp lower_enable
	jp lower_disable
	jp rom_restore
	jp rom_select
	jp current_selection
	jp probe_rom
	jp rom_deselect
	jp ram_ldir
	jp ram_lddr
poll_synchronous:
	ld a,(SYNC_QUEUE+1)
	or a
	jr poll_queue
	org #B92A
	ld a,1			; KL SCAN NEEDED
	ld (TICKER_DIVIDER),a
	ret
poll_queue:
	ret z
	push hl
	ld hl,(SYNC_QUEUE)
	inc hl
	inc hl
	inc hl
	ld a,(SYNC_PRIORITY)
	cp (hl)
	pop hl
	ret

	org #B941
interrupt:
	push af
	exx
	ld a,c
	res 2,c
	out (c),c
	exx
	push af
	push bc
	push de
	push hl
	call tick
	pop hl
	pop de
	pop bc
	pop af
	exx
	xor c
	and ROM_BITS
	xor c
	ld c,a
	out (c),c
	exx
	pop af
	ei
	ret

; A low address has the ROM state in its top two bits.
low_pchl:
	di
	push hl
	exx
	pop de
	jr low_enter
low_jump:
	di
	exx
	pop hl
	ld e,(hl)
	inc hl
	ld d,(hl)
low_enter:
	ex af,af'
	ld a,d
	res 7,d
	res 6,d
	rlca
	rlca
	rlca
	rlca
; Calls DE' in the ROM state A, and then restores the state. The caller's registers are swapped out.
enter:	push bc
	call switch_and_jump
	di
	ex af,af'
	exx
	pop hl
leave:	ld a,l
	xor c
	and ROM_BITS
	xor c
	ld c,a
	out (c),c
	exx
	ex af,af'
	ei
	ret
switch_and_jump:
	push de
	ld l,a
	jr leave

firm_jump:
	di
	exx
	pop hl
	ld e,(hl)
	inc hl
	ld d,(hl)
	ex af,af'
	ld a,c
	res 2,a
	set 2,c
	jr enter

; A side address has, in its top two bits, a ROM's number counted from the foreground ROM.
side_pchl:
	di
	push hl
	exx
	pop de
	jr side_enter
side_call:
	di
	exx
	call inline_word
side_enter:
	ex af,af'
	ld a,d
	set 7,d
	set 6,d
	rlca
	rlca
	and 3
	jr far_enter

; A far address is a word and a byte: an upper ROM's number, or 252-255 for a ROM state.
far_pchl:
	di
	ex af,af'
	ld a,c
	push hl
	exx
	pop de
	jr far_enter
far_icall:
	di
	push hl
	exx
	pop hl
	jr far_fetch
far_call:
	di
	exx
	call inline_word
	ex de,hl
far_fetch:
	ex af,af'
	ld e,(hl)
	inc hl
	ld d,(hl)
	inc hl
	ld a,(hl)
far_enter:
	cp 252
	jr c,far_select
	rlca
	rlca
	jr enter
far_select:
	ld hl,ROM_SELECTION
	ld b,(hl)
	push bc
	call select
	ld a,LOWER_OFF
	call switch_and_jump
	di
	ex af,af'
	exx
	pop hl
	ld a,h
	call select
	jr leave
select:	ld (ROM_SELECTION),a
	ld b,#DF
	out (c),a
	ld b,#7F
	ret
; Reads the word after a restart into DE, and makes the restart return past it.
inline_word:
	pop de
	pop hl
	inc hl
	inc hl
	push hl
	push de
	dec hl
	ld d,(hl)
	dec hl
	ld e,(hl)
	ret

; These return the previous ROM state in A.
upper_enable:
	di
	exx
	ld a,c
	res 3,c
	jr switched
upper_disable:
	di
	exx
	ld a,c
	set 3,c
	jr switched
lower_enable:
	di
	exx
	ld a,c
	res 2,c
	jr switched
lower_disable:
	di
	exx
	ld a,c
	set 2,c
	jr switched
both_disable:
	ld a,ROM_BITS
rom_restore:
	di
	exx
	ld l,c
	xor c
	and ROM_BITS
	xor c
	ld c,a
	ld a,l
switched:
	out (c),c
	exx
	ei
	ret

rom_select:
	call upper_enable
	jr swap_selection
probe_rom:
	call rom_select
	ld a,(#C000)
	ld hl,(#C001)
rom_deselect:
	push af
	ld a,b
	call rom_restore
	call swap_selection
	pop af
	ret
swap_selection:
	push af
	ld a,(ROM_SELECTION)
	push af
	ld a,c
	call select
	pop af
	ld c,a
	pop af
	ld b,a
	ret
current_selection:
	ld a,(ROM_SELECTION)
	ret

ram_ldir:
	call both_disable
	ldir
	jr rom_restore
ram_lddr:
	call both_disable
	lddr
	jr rom_restore
ram_lam:
	push bc
	push af
	call both_disable
	ld b,(hl)
	call rom_restore
	pop af
	ld a,b
	pop bc
	ret

; Passes the time of a routine that Python has served: 7 microseconds for each count on the stack.
delay:	ex (sp),hl
	push af
delay_loop:
	dec hl
	ld a,h
	or l
	jr nz,delay_loop
	pop af
	pop hl
delay_end:
	ret

; The Z80 waits here while BASIC runs on the host, and runs synchronous events as BASIC would.
idle:	halt
	call poll_synchronous
	jr nc,idle
	call run_synchronous
	jr idle
run_synchronous:
	rst 8
	dw next_synchronous+#8000

; BASIC's CALL returns here.
returned:
	jr idle
kernel_end:
