"""Checking a ROM that is built from C."""

from scenarios.checks.checking import Check, Settings
from scenarios.checks.goldens import CheckOutputs
from scenarios.checks.reports import json_report
from scenarios.runtime.named_files import NamedFiles
from tests.roms.building import build_rom

# In IWRAM a pass takes four cycles: one to subtract, and three to branch.
BURN = r"""
ARM_CODE void burn(int cycles) {
    __asm__ volatile("1: subs %0, %0, #4\n bgt 1b" : "+r"(cycles) :: "cc");
}
"""


def run_check(folder, source, settings="", *, symbols=True, frames=20):
    rom = build_rom(folder, source)
    if not symbols:
        rom.with_suffix(".elf").unlink()
    path = folder / "check.toml"
    path.write_text(f'frames = {frames}\ngba.rom = "{rom.name}"\n{settings}')
    named = NamedFiles(path, path.name)
    check = Check(named, CheckOutputs([named]), Settings())
    check.play()
    return check.save()


def check_rom(folder, source, settings="", **options):
    """The scenario's entry in the JSON report."""
    return json_report.describe(run_check(folder, source, settings, **options))
