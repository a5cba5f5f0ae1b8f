from types import SimpleNamespace

import pytest

from service.store.notifier import deadline_in


@pytest.mark.parametrize(
    ("seconds", "ends"), [(0, [100.1, 100.4]), (5, [105.1, 105.4]), (25, [125.5, 125.5])]
)
def test_long_waits_end_together_and_none_ends_early(monkeypatch, seconds, ends):
    clock = SimpleNamespace(monotonic=iter([100.1, 100.4]).__next__)
    monkeypatch.setattr("service.store.notifier.time", clock)
    assert [deadline_in(seconds), deadline_in(seconds)] == pytest.approx(ends)
