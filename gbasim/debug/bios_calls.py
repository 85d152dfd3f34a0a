"""The names of the BIOS's calls by number, as GBATEK has them."""

CALL_NAMES = (
    *("SoftReset", "RegisterRamReset", "Halt", "Stop", "IntrWait", "VBlankIntrWait", "Div"),
    *("DivArm", "Sqrt", "ArcTan", "ArcTan2", "CpuSet", "CpuFastSet", "GetBiosChecksum"),
    *("BgAffineSet", "ObjAffineSet", "BitUnPack", "LZ77UnCompWram", "LZ77UnCompVram"),
    *("HuffUnComp", "RLUnCompWram", "RLUnCompVram", "Diff8bitUnFilterWram"),
    *("Diff8bitUnFilterVram", "Diff16bitUnFilter", "SoundBias"),
)
