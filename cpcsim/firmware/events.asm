; The lower ROM's share of each interrupt: the time, the lists of events, and running them.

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
