"""RND follows the scenario's seed, unless the program chooses its own."""

import pytest

import scenarios


@pytest.mark.parametrize(
    ("start", "sequences"), [("REM", 3), ("RANDOMIZE TIME", 3), ("RANDOMIZE 42", 1)]
)
def test_the_seed(tmp_path, start, sequences):
    (tmp_path / "dice.bas").write_text(f"10 {start}\n20 PRINT RND;RND\n")

    def printed(seed):
        run = scenarios.load(tmp_path / "dice.bas", seed=seed)
        run.step(10)
        return run.text

    assert len({printed(seed) for seed in (None, 0, 1, 1, 2)}) == sequences
