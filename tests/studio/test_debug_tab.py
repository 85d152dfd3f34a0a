from tests.basic.debugger.programs import SPLIT, write_listing
from tests.roms.building import needs_arm
from tests.roms.late_write import build_late_write
from tests.studio.test_window import walk


@needs_arm
def test_a_late_write_shows_with_its_function_and_a_breakpoint_stops_there(folder, display):
    build_late_write(folder)
    walk("late_write", display, "debug_walks")


def test_a_write_shows_with_its_basic_line_and_a_breakpoint_stops_there(folder, display):
    write_listing(folder, SPLIT)
    walk("late_line", display, "debug_walks")
