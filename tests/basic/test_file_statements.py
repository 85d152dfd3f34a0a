"""BASIC's files: on a disc in memory, and beside a listing."""

import json

import pytest

import scenarios
from beamcore.errors import InputError
from tests.basic.running import finish, printed
from tests.paths import DATA

RECORDED = sorted((DATA / "cpc" / "system").glob("file_*.bas"))


@pytest.mark.parametrize("path", RECORDED, ids=lambda path: path.stem)
def test_as_a_6128_ran_it(path):
    recorded, run = json.loads(path.with_suffix(".json").read_text()), scenarios.load(path)
    if "error" in recorded:
        number, line = recorded["error"]
        with pytest.raises(InputError, match=rf"line {line}: .*\(error {number}\)"):
            finish(run)
    assert finish(run).text == recorded["text"]


def test_a_listing_runs_the_one_beside_it(tmp_path):
    (tmp_path / "Two.bas").write_text('10 PRINT "two"')
    assert printed(tmp_path, 'RUN"two.bas"') == "two\n"
