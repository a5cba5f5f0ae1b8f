"""A bots' worker plays the quick lane, and has a child for each other lane that gets work.

That of the experts starts at once, so that their kernels are ready for the first who waits.
"""

from cardfold.children import Child, python
from service.games.schedule import BACKGROUND, CONTESTS, EXPERTS, SLOW
from service.storage import Store
from workers.sweeps import wake_if_due


class OtherLanes:
    def __init__(self, store: Store) -> None:
        self.store, self.children = store, dict[str, Child]()

    def start_the_needed(self) -> None:
        for lane in (EXPERTS, CONTESTS, SLOW, BACKGROUND):
            if (child := self.children.get(lane)) and child.process.poll() is not None:
                self.children.pop(lane).end()
            if lane not in self.children and (lane == EXPERTS or wake_if_due(self.store, lane)):
                self.children[lane] = Child(python("workers.worker", lane))

    def stop(self) -> None:
        for child in list(self.children.values()):
            child.process.terminate()
            child.end(grace=1)
