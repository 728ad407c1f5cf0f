from pathlib import Path
from types import SimpleNamespace

import pytest
import report

CHART = Path(__file__).parent.parent / "docs" / "images" / "speed.svg"
RESULTS = SimpleNamespace(seconds={}, calls={}, notes=[])


def pytest_addoption(parser):
    parser.addoption("--chart", action="store_true", help="redraw the chart in the docs")


@pytest.fixture
def results():
    return RESULTS


def pytest_terminal_summary(terminalreporter, config):
    terminalreporter.section("ratios")
    for line in [*report.table(RESULTS.seconds), *report.calls(RESULTS.calls), "", *RESULTS.notes]:
        terminalreporter.line(line)
    if config.getoption("chart"):
        CHART.write_text(report.chart(RESULTS.seconds), "utf-8")
