; The rest of the lower ROM: the calls that drive the hardware, or that games make too often to
; be served from Python.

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
