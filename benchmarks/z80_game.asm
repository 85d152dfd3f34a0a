; A small game that keeps the Z80 as busy as a real one: masked sprites that bounce over a tiled
; background, a keyboard scan, a colour split on every interrupt, and no HALT.

COUNT equ 12
WIDTH   equ 4
HEIGHT  equ 16
SCENERY equ &4000               ; a copy of the empty screen

        org &38
        jp interrupt

        org &1000
start:  ld sp,&1000
        ld bc,&7F8C             ; mode 0
        out (c),c
        ld hl,SCENERY
tiles:  ld a,l
        xor h
        and &30
        ld (hl),a
        inc hl
        bit 7,h
        jr z,tiles
        ld hl,SCENERY
        ld de,&C000
        ld bc,&4000
        ldir
        ei

game:   ld b,&F5
flyback:
        in a,(c)
        rra
        jr nc,flyback
        call scan
        ld ix,sprites
        ld b,COUNT
each:   push bc
        call erase
        call move
        call draw
        ld bc,4
        add ix,bc
        pop bc
        djnz each
        ld hl,(laps)
        inc hl
        ld (laps),hl
        jr game

scan:   di
        ld bc,&F40E
        out (c),c
        ld bc,&F6C0
        out (c),c
        ld bc,&F792
        out (c),c
        ld hl,keys
        ld a,&40
row:    ld b,&F6
        out (c),a
        ld b,&F4
        ini
        inc a
        cp &4A
        jr nz,row
        ld bc,&F782
        out (c),c
        ei
        ret

; A sprite is x, y, dx and dy.
move:   ld a,(ix+0)
        add a,(ix+2)
        cp 81-WIDTH
        jr c,across
        xor a
        sub (ix+2)
        ld (ix+2),a
        ret
across: ld (ix+0),a
        ld a,(ix+1)
        add a,(ix+3)
        cp 201-HEIGHT
        jr c,down
        xor a
        sub (ix+3)
        ld (ix+3),a
        ret
down:   ld (ix+1),a
        ret

; DE = the sprite's place on the screen.
place:  ld a,(ix+1)
        and &F8
        ld l,a
        ld h,0
        add hl,hl
        ld d,h
        ld e,l
        add hl,hl
        add hl,hl
        add hl,de
        ld a,(ix+1)
        and 7
        rlca
        rlca
        rlca
        or &C0
        ld d,a
        ld e,(ix+0)
        add hl,de
        ex de,hl
        ret

below:  ld a,d
        add a,8
        ld d,a
        ret nc
        ld a,e
        add a,&50
        ld e,a
        ld a,d
        adc a,&C0
        ld d,a
        ret

erase:  call place
        ld bc,HEIGHT*256+255
wipe:   push de
        ld h,d
        ld l,e
        res 7,h
        repeat WIDTH
        ldi
        rend
        pop de
        call below
        djnz wipe
        ret

draw:   call place
        ld hl,image
        ld b,HEIGHT
paint:  push de
        repeat WIDTH
        ld a,(de)
        and (hl)
        inc hl
        or (hl)
        inc hl
        ld (de),a
        inc de
        rend
        pop de
        call below
        djnz paint
        ret

interrupt:
        push af
        push bc
        ld bc,&7F10
        out (c),c
        ld a,r
        and &1F
        or &40
        out (c),a
        pop bc
        pop af
        ei
        ret

laps:   dw 0
keys:   ds 10
image:  repeat HEIGHT
        db &AA,&40, 0,&CC, 0,&0F, &55,&80
        rend
sprites:
        db 0,0,1,1,     10,20,1,2,    20,40,-1,3,   30,60,1,-1
        db 40,80,-1,-2, 50,100,1,-3,  60,120,-1,1,  70,140,1,2
        db 5,160,1,-2,  25,180,-1,-1, 45,10,1,3,    65,30,-1,2
