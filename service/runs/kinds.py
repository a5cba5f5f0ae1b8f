"""The kinds of run that can be queued. The store, the workers and the metrics go by this list."""

from service.runs.analysis import AnalysisRun
from service.runs.run import Run
from service.runs.simulation import SimulationRun

KINDS: tuple[type[Run], ...] = (SimulationRun, AnalysisRun)
