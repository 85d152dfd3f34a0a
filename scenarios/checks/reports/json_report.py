"""A check's results for other programs. Within a version, keys are added but never changed."""

import json
from collections.abc import Sequence
from typing import Any

from scenarios.backends.cpu_profile import CpuProfile
from scenarios.checks.finding_log import Entry
from scenarios.checks.results import STATUSES, Failure, Result, exit_status, plain_value

VERSION = 1


def dumps(results: Sequence[Result]) -> str:
    status, scenarios = STATUSES[exit_status(results)], list(map(describe, results))
    return json.dumps({"version": VERSION, "status": status, "scenarios": scenarios}, indent=2)


def describe(result: Result) -> dict[str, Any]:
    error, cycle = result.error, result.game_cycle
    return {
        "file": result.file,
        "status": result.status,
        "machine": result.machine,
        "frames": result.frames,
        "error": str(error) if error else None,
        "tested": result.tested,
        "failures": list(map(_failure, result.failures)),
        "findings": list(map(_finding, result.findings)),
        "updated": list(map(str, result.updated)),
        "notices": result.notices,
        "peaks": {
            name: {"figure": value, "limit": limit, "unit": unit, "frame": frame}
            for name, (value, limit, unit, frame) in result.peaks.items()
        },
        "assets": [asset._asdict() | {"banks": list(asset.banks)} for asset in result.assets],
        "timing": {
            "game_cycle": cycle and round(cycle, 1),
            "commands": _profile(result, "8BP command"),
            "lines": _profile(result, "BASIC line"),
            "machine_code": _profile(result, "machine code"),
        },
        "cpu": result.cpu and _cpu(result.cpu),
    }


def _cpu(profile: CpuProfile) -> dict[str, Any]:
    shares = [share._asdict() | {"mean": round(share.mean, 1)} for share in profile.shares]
    return {"frame_cycles": profile.frame_cycles, "busy": profile.busy, "shares": shares}


def _failure(failure: Failure) -> dict[str, Any]:
    return {
        "key": failure.key,
        "place": failure.place,
        "frame": failure.frame,
        "subject": failure.subject,
        "expected": plain_value(failure.expected),
        "actual": plain_value(failure.actual),
        "message": failure.cause,
        "fix": failure.fix,
        "images": {kind: str(path) for kind, path in failure.images},
    }


def _finding(entry: Entry) -> dict[str, Any]:
    first = entry.first
    return {
        "name": first.name,
        "severity": "failure" if first.fails else "warning",
        "frame": first.frame,
        "line": first.line,
        "basic_line": first.basic_line,
        "subject": first.subject,
        "figure": first.value,
        "limit": first.limit,
        "unit": first.unit,
        "message": first.cause,
        "fix": first.fix,
        "frames": entry.frames,
        "last_frame": entry.last_frame,
        "worst": entry.worst,
    }


def _profile(result: Result, title: str) -> dict[str, float]:
    return {label: round(time, 1) for label, time in result.profiles.get(title, ())}
