# Builds cartridge.gba and cartridge.elf. Debian and Ubuntu: apt install make gcc-arm-none-eabi
PREFIX = arm-none-eabi-
ARCH = -mcpu=arm7tdmi -mthumb -mthumb-interwork
# Functions that are not inlined keep their own rows in a profile.
CFLAGS = -O2 -fno-inline -Wall -Wextra
# The ELF names its sources without this folder's path, so every build gives the same bytes.
DEBUG = -g "-fdebug-prefix-map=$(CURDIR)=."
LINK = -ffreestanding -nostdlib -T source/rom.ld

# A console boots only a ROM with Nintendo's logo in its header: run gbafix on it first.
cartridge.gba: cartridge.elf
	$(PREFIX)objcopy -O binary $< $@

cartridge.elf: Makefile $(wildcard source/* art/*)
	$(PREFIX)gcc $(ARCH) $(CFLAGS) $(DEBUG) $(LINK) $(sort $(wildcard source/*.[cs])) -o $@

clean:
	rm -f cartridge.elf cartridge.gba

.PHONY: clean
