"""Every keyword, by its byte in a tokenised program."""


def _numbered(first: int, words: str) -> dict[int, str]:
    """`_` is a space within a keyword, and `~` a byte that is not used."""
    numbered = enumerate(words.split(), first)
    return {byte: word.replace("_", " ") for byte, word in numbered if word != "~"}


STATEMENT_BYTES = _numbered(
    0x80,
    r"""
    AFTER AUTO BORDER CALL CAT CHAIN CLEAR CLG CLOSEIN CLOSEOUT CLS CONT DATA DEF DEFINT DEFREAL
    DEFSTR DEG DELETE DIM DRAW DRAWR EDIT ELSE END ENT ENV ERASE ERROR EVERY FOR GOSUB
    GOTO IF INK INPUT KEY LET LINE LIST LOAD LOCATE MEMORY MERGE MID$ MODE MOVE MOVER
    NEXT NEW ON ON_BREAK ON_ERROR_GOTO_0 ON_SQ OPENIN OPENOUT ORIGIN OUT PAPER PEN PLOT PLOTR POKE
    PRINT ' RAD RANDOMIZE READ RELEASE REM RENUM RESTORE RESUME RETURN RUN SAVE SOUND SPEED STOP
    SYMBOL TAG TAGOFF TROFF TRON WAIT WEND WHILE WIDTH WINDOW WRITE ZONE DI EI FILL GRAPHICS MASK
    FRAME CURSOR ~ ERL FN SPC STEP SWAP ~ ~ TAB THEN TO USING > = >=
    < <> <= + - * / ^ \ AND MOD OR XOR NOT
    """,
)
#: These follow a byte of &FF.
FUNCTION_BYTES = {
    **_numbered(
        0x00,
        """
        ABS ASC ATN CHR$ CINT COS CREAL EXP FIX FRE INKEY INP INT JOY LEN LOG
        LOG10 LOWER$ PEEK REMAIN SGN SIN SPACE$ SQ SQR STR$ TAN UNT UPPER$ VAL
        """,
    ),
    **_numbered(0x40, "EOF ERR HIMEM INKEY$ PI RND TIME XPOS YPOS DERR"),
    **_numbered(
        0x71,
        """
        BIN$ DEC$ HEX$ INSTR LEFT$ MAX MIN POS RIGHT$ ROUND STRING$ TEST TESTR COPYCHR$ VPOS
        """,
    ),
}
KEYWORDS = frozenset(
    word
    for words in (*STATEMENT_BYTES.values(), *FUNCTION_BYTES.values())
    for word in words.split()
    if word[0].isalpha()
)
