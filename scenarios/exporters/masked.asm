; Draws images through their masks, and puts back what was under them.
; For the standard screen at &C000, unscrolled, in any mode. It must be in RAM, as it patches itself.
;
;   CALL MASKED_DRAW, image, store, y, x     x is in bytes; the image is clipped to the screen
;   CALL MASKED_RESTORE, store
;
; A store is 5 bytes and one for each of the image's. Restore in the reverse order of drawing.
; From machine code, point IX at the same words, the last first. AF, BC, DE, HL and IX are changed.
; MASK_LIST has the address of each image from number 16: its width (to 80), its height (to 127),
; and for each byte, the bits of the screen to keep and then the bits to add.

MASKED_DRAW jp msk_draw
MASKED_RESTORE jp msk_restore

msk_draw
  ld l,(ix+6)
  ld h,(ix+7)
  add hl,hl
  ld de,MASK_LIST-32
  add hl,de
  ld e,(hl)
  inc hl
  ld d,(hl)
  ex de,hl
  ld a,(hl)
  ld (msk_width+1),a
  inc hl
  ld c,(hl)
  inc hl
  ld (msk_image+1),hl

  ld l,(ix+2)
  ld h,(ix+3)
  ld b,200
  call msk_clip
  jp nc,msk_hidden
  push hl               ; L is the first line, and H the lines cut off above it
  ld a,c
  ld (msk_lines+2),a
  ld l,(ix+0)
  ld h,(ix+1)
msk_width ld c,0
  ld b,80
  call msk_clip
  pop de
  jp nc,msk_hidden
  push hl               ; L is the first column, and H the columns cut off to its left

; The screen's address is &C000 + &800 * (line mod 8) + 80 * (line / 8) + column.
  ld b,l
  ld a,e
  and &F8
  ld l,a
  ld h,0
  push de
  ld e,l
  ld d,h
  add hl,hl
  add hl,hl
  add hl,de
  add hl,hl
  ld e,b
  add hl,de
  pop de
  ld a,e
  and 7
  add a,a
  add a,a
  add a,a
  add a,&C0
  add a,h
  ld h,a
  ex (sp),hl

; The first byte to draw is 2 * (width * lines cut off + columns cut off) into the image.
  ld b,d
  ld a,(msk_width+1)
  ld e,a
  sub c
  add a,a
  ld (msk_skip+1),a
  ld a,b
  ld b,h
  ld hl,0
  ld d,h
  add a,a
  repeat 7
  add hl,hl
  add a,a
  jr nc,$+3
  add hl,de
  rend
  ld e,b
  add hl,de
  add hl,hl
msk_image ld de,0
  add hl,de
  ld (msk_first+1),hl

; Enter the unrolled line where as many bytes are left as show. Each takes 9 bytes of code.
  ld a,c
  neg
  ld (msk_back+1),a
  ld e,a
  ld d,&FF
  ld l,e
  ld h,d
  add hl,hl
  add hl,hl
  add hl,hl
  add hl,de
  ld de,msk_drawn
  add hl,de
  ld (msk_same_row+1),hl
  ld (msk_next_row+1),hl

; A store has its count of bytes, the width, the screen's address, and then the bytes.
  ld l,(ix+4)
  ld h,(ix+5)
  pop de
  push hl
  inc hl
  inc hl
  ld (hl),c
  inc hl
  ld (hl),e
  inc hl
  ld (hl),d
  inc hl
  ld b,h
  ld c,l
  push hl
msk_first ld hl,0
msk_lines ld ixl,0
  call msk_next_row
  ld h,b
  ld l,c
  pop de
  or a
  sbc hl,de
  ex de,hl
  pop hl
  ld (hl),e
  inc hl
  ld (hl),d
  ret

msk_hidden
  ld l,(ix+4)
  ld h,(ix+5)
  xor a
  ld (hl),a
  inc hl
  ld (hl),a
  ret

; Clips C bytes or lines, from the signed place HL, to a screen of B. Carry is set if any show.
; Then C is how many, L is their place, and H is how many were cut off before them.
msk_clip
  ld a,h
  or a
  jr z,msk_starts_inside
  xor &FF
  ret nz
  ld a,l
  add a,c
  ret nc
  ccf
  ret z
  ld c,a
  xor a
  sub l
  ld h,a
  ld l,0
msk_starts_inside
  ld a,l
  cp b
  ret nc
  ld a,b
  sub l
  cp c
  jr nc,msk_ends_inside
  ld c,a
msk_ends_inside
  scf
  ret

; HL is the image, DE the screen and BC the store.
  repeat 80
  ld a,(de)
  ld (bc),a
  inc bc
  and (hl)
  inc hl
  or (hl)
  inc hl
  ld (de),a
  inc de
  rend
msk_drawn
  dec ixl
  ret z
  ld a,l
msk_skip add a,0        ; the image's columns that do not show
  ld l,a
  jr nc,msk_down
  inc h
msk_down
  ld a,e
msk_back add a,0        ; with the 7 below, &800 less the width
  ld e,a
  ld a,d
  adc a,7
  ld d,a
msk_same_row jp nc,0
  ld a,e
  add a,80
  ld e,a
  ld a,d
  adc a,&C0
  ld d,a
msk_next_row jp 0

msk_restore
  ld l,(ix+0)
  ld h,(ix+1)
  ld c,(hl)
  inc hl
  ld b,(hl)
  inc hl
  ld a,b
  or c
  ret z
  xor a
  sub (hl)
  inc hl
  push hl
  ld l,a
  ld h,&FF
  add hl,hl
  ld de,msk_copied
  add hl,de
  ld (msk_copy_same_row+1),hl
  ld (msk_copy_next_row+1),hl
  pop hl
  ld e,(hl)
  inc hl
  ld d,(hl)
  inc hl
  ld ixl,e
  ld a,d
  jp msk_copy_next_row

; A and IXL are the address of the line's first byte.
  repeat 80
  ldi
  rend
msk_copied
  ret po
  ld e,ixl
  add a,8
  ld d,a
msk_copy_same_row jp nc,0
  ld a,e
  add a,80
  ld e,a
  ld ixl,a
  ld a,d
  adc a,&C0
  ld d,a
msk_copy_next_row jp 0
