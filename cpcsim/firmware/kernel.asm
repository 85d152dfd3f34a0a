; The part of Beamstep's firmware that runs on the Z80: the restarts, ROM switching, the interrupt
; and its events, and the calls that games make too often to be served from Python.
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

; ---- The lower ROM

	org ROM_CODE
tick:	ld hl,TIME
count:	inc (hl)
	jr nz,counted
	inc l
	ld a,l
	cp TIME+4 and 255
	jr nz,count
counted:
	ld b,#F5
	in a,(c)
	rra
	jr nc,fast_tickers
	call flash_inks
	ld hl,(FLYBACK_LIST)
	call kick_list
fast_tickers:
	ld hl,(FAST_TICKER_LIST)
	ld a,h
	or a
	call nz,kick_list
	ld hl,TICKER_DIVIDER
	dec (hl)
	call z,tickers
	ld a,(ASYNC_QUEUE+1)
	or a
	ret z

; Normal asynchronous events run last, with interrupts on. A nested interrupt only queues more.
	ld hl,KERNEL_BUSY
	bit 0,(hl)
	ret nz
	inc (hl)
next_asynchronous:
	ld hl,(ASYNC_QUEUE)
	ld a,h
	or a
	jr z,queue_empty
	ld e,(hl)
	inc hl
	ld d,(hl)
	inc hl
	ld (ASYNC_QUEUE),de
	ei
	call run_kicks
	di
	jr next_asynchronous
queue_empty:
	ld (KERNEL_BUSY),a
	ret

; Each block of these lists is a link and then an event block.
kick_list:
	ld a,h
	or a
	ret z
	ld e,(hl)
	inc hl
	ld d,(hl)
	inc hl
	push de
	call kick
	pop hl
	jr kick_list

; A ticker block is a link, a count, the count to start again from, and an event block.
tickers:
	ld (hl),6
	call #BDF4		; KM SCAN KEYS
	ld hl,(TICKER_LIST)
next_ticker:
	ld a,h
	or a
	ret z
	ld e,(hl)
	inc hl
	ld d,(hl)
	inc hl
	push de
	call count_down
	pop hl
	jr next_ticker
count_down:
	ld e,(hl)
	inc hl
	ld d,(hl)
	ld a,d
	or e
	ret z
	dec de
	ld (hl),d
	dec hl
	ld (hl),e
	ld a,d
	or e
	ret nz
	ld d,h
	ld e,l
	inc hl
	inc hl
	ldi
	ldi

; An event block is a link, a count of kicks (negative if disarmed), a class and a far address.
; Bit 7 of the class means asynchronous, bit 6 express, and bit 0 a near address.
kick:	call count_kick
	ret nz
	jp p,kick_synchronous
	bit 6,a
	jr nz,run_kicks
	dec hl
	ld (hl),0
	dec hl
	ex de,hl
	ld hl,ASYNC_QUEUE
find_last:
	ld c,(hl)
	inc hl
	ld a,(hl)
	or a
	jr z,append
	ld h,a
	ld l,c
	jr find_last
append:	ld (hl),d
	dec hl
	ld (hl),e
	ret
kick_synchronous:
	dec hl
	dec hl
	jp QUEUE_SYNCHRONOUS

; Returns with Z set for the first kick, and then A is the class, S its top bit, and HL the count.
count_kick:
	inc hl
	inc hl
	ld a,(hl)
	cp 127
	jr nc,ignore_kick
	inc (hl)
	or a
	ret nz
	inc hl
	ld a,(hl)
	dec hl
	push bc
	ld b,a
	and #80
	or #40
	ld c,a
	push bc
	pop af
	pop bc
	ret
ignore_kick:
	or a
	ret

call_BCF2:			; KL EVENT
	call count_kick
	ret nz
	jp p,kick_synchronous
; Runs an event's routine once for each kick. HL is its count.
run_kicks:
	ld a,(hl)
	dec a
	cp 127
	ret nc
	push hl
	call run_event
	pop hl
	ld a,(hl)
	dec a
	cp 127
	ret nc
	ld (hl),a
	jr run_kicks

call_BCFE:			; KL DO SYNC
	inc hl
	inc hl
run_event:
	inc hl
	bit 0,(hl)
	inc hl
	jp z,far_icall
	ld e,(hl)
	inc hl
	ld d,(hl)
	ex de,hl
	jp (hl)

next_synchronous:
	call #BCFB		; KL NEXT SYNC
	ret nc
	push af
	push hl
	call call_BCFE
	pop hl
	pop af
	call #BD01		; KL DONE SYNC
	jr next_synchronous

call_BD0D:			; KL TIME PLEASE
	di
	ld hl,(TIME)
	ld de,(TIME+2)
	ei
	ret
call_BD10:			; KL TIME SET
	di
	ld (TIME),hl
	ld (TIME+2),de
	ei
	ret
call_BD5B:			; KL RAM SELECT
	di
	exx
	ld hl,RAM_SELECTION
	ld d,(hl)
	ld (hl),a
	or #C0
	out (c),a
	ld a,d
	exx
	ei
	ret

; Sends the inks if one has changed, or if it is time to flash. Screen.flyback does the same.
flash_inks:
	ld hl,FLASH_COUNT
	dec (hl)
	jr z,swap_inks
	ld a,(INKS_CHANGED)
	or a
	ret z
	jr send_inks
swap_inks:
	ld a,(FLASH_PHASE)
	cpl
	ld (FLASH_PHASE),a
	or a
	ld a,(FLASH_PERIODS)
	jr z,period_chosen
	ld a,(FLASH_PERIODS+1)
period_chosen:
	ld (hl),a
send_inks:
	xor a
	ld (INKS_CHANGED),a
	ld de,FIRST_INKS
	ld a,(FLASH_PHASE)
	or a
	jr z,call_BD25
	ld de,SECOND_INKS
call_BD25:			; MC SET INKS
	push bc
	push de
	ld bc,#7F10
	call send_ink
	ld c,0
next_ink:
	inc de
	call send_ink
	inc c
	bit 4,c
	jr z,next_ink
	pop de
	pop bc
	ret
call_BD22:			; MC CLEAR INKS
	push bc
	push de
	ld bc,#7F10
	call send_ink
	inc de
next_same_ink:
	dec c
	call send_ink
	inc c
	dec c
	jr nz,next_same_ink
	pop de
	pop bc
	ret
send_ink:
	out (c),c
	ld a,(de)
	and #1F
	or #40
	out (c),a
	ret

call_BD19:			; MC WAIT FLYBACK
	push af
	push bc
	ld b,#F5
wait_flyback:
	in a,(c)
	rra
	jr nc,wait_flyback
	pop bc
	pop af
	ret

call_BD34:			; MC SOUND REGISTER
	di
	ld b,#F4
	out (c),a
	ld b,#F6
	ld a,#C0
	out (c),a
	xor a
	out (c),a
	ld b,#F4
	out (c),c
	ld bc,#F680
	out (c),c
	out (c),a
	ei
	ret

; Keeps the map of pressed keys that some games read. Typing is the host's work, so the rest of
; the routine only takes the time that makes the interrupts cost what they do on a CPC.
call_BDF4:			; KM SCAN KEYS
	ld bc,#F40E
	out (c),c
	ld bc,#F6C0
	out (c),c
	xor a
	out (c),a
	ld bc,#F792
	out (c),c
	ld hl,KEY_MAP
	ld c,#40
next_key_line:
	ld b,#F6
	out (c),c
	ld b,#F4
	in a,(c)
	cpl
	ld (hl),a
	inc hl
	inc c
	ld a,c
	cp #4A
	jr nz,next_key_line
	ld bc,#F782
	out (c),c
	ld bc,#F600
	out (c),c
	ld b,160
scan_time:
	djnz scan_time
	ret

call_BC20:			; SCR NEXT BYTE
	inc l
	ret nz
	inc h
	ld a,h
	and 7
	ret nz
	ld a,h
	sub 8
	ld h,a
	ret
call_BC23:			; SCR PREV BYTE
	ld a,l
	dec l
	or a
	ret nz
	ld a,h
	dec h
	and 7
	ret nz
	ld a,h
	add a,8
	ld h,a
	ret
call_BC26:			; SCR NEXT LINE
	ld a,h
	add a,8
	ld h,a
	and #38
	ret nz
	ld a,h
	sub #40
	ld h,a
	ld a,l
	add a,80
	ld l,a
	ret nc
	inc h
	ld a,h
	and 7
	ret nz
	ld a,h
	sub 8
	ld h,a
	ret
call_BC29:			; SCR PREV LINE
	ld a,h
	and #38
	ld a,h
	jr z,previous_row
	sub 8
	ld h,a
	ret
previous_row:
	add a,#38
	ld h,a
	ld a,l
	sub 80
	ld l,a
	ret nc
	ld a,h
	dec h
	and 7
	ret nz
	ld a,h
	add a,8
	ld h,a
	ret

; The calls that go through an indirection, which programs may patch.
call_BB5A:			; TXT OUTPUT
	push af
	push bc
	push de
	push hl
	call #BDD9		; TXT OUT ACTION
	pop hl
	pop de
	pop bc
	pop af
	ret
call_BBED:			; GRA PLOT RELATIVE
	call MAKE_ABSOLUTE
call_BBEA:			; GRA PLOT ABSOLUTE
	jp #BDDC
call_BBF3:			; GRA TEST RELATIVE
	call MAKE_ABSOLUTE
call_BBF0:			; GRA TEST ABSOLUTE
	jp #BDDF
call_BBF9:			; GRA LINE RELATIVE
	call MAKE_ABSOLUTE
call_BBF6:			; GRA LINE ABSOLUTE
	jp #BDE2
call_BC14:			; SCR CLEAR
	jp #BDEB
call_BD2B:			; MC PRINT CHAR
	push bc
	call #BDF1		; MC WAIT PRINTER
	pop bc
	ret

call_BD13:			; MC BOOT PROGRAM
	ld sp,#C000
	push hl
	call #BCC8		; KL CHOKE OFF
	pop hl
	ld c,#FD
	call far_pchl
	jp nc,LOAD_FAILED
	ld c,#FF
call_BD16:			; MC START PROGRAM
	di
	im 1
	ld sp,#C000
	exx
	ld bc,#7FC0
	out (c),c
	ld c,#89
	out (c),c
	exx
	call INITIALISE
	call far_pchl
	rst 0
rom_end:
