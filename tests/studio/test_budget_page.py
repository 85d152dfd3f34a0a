import pytest

from scenarios.format.checks import FINDINGS
from scenarios.studio.finding_titles import TITLES
from scenarios.studio.ui import budget
from tests.studio.helpers import open_studio, settle


def test_every_finding_has_a_title():
    assert TITLES.keys() == FINDINGS.keys()


@pytest.mark.parametrize(("example", "marked"), [("raster", ["drawing-writes"]), ("walk", [])])
def test_a_frame_is_called_within_limits_only_if_none_is_passed(folder, example, marked):
    state = open_studio(example)
    state.scene.seek(30)
    settle(state)
    summary, _, peaks, *_ = budget.sections(state.scene.playback, 0)
    assert summary == (budget.PASSED if marked else budget.WITHIN)
    titles = [row.cells[0] for row in peaks.rows if row.tone == "current"]
    assert titles == [TITLES[name] for name in marked]
