"""LinIMED and its competitors for linear bandits.

To learn online in your own loop, see ``Agent``. To run many trials, see ``simulate`` and
``compare``. ``linimed.paper`` has the paper's experiments. To read the algorithm, open
_policies.py.
"""

from . import paper
from ._agent import Agent
from ._belief import Belief
from ._comparison import compare
from ._confidence import Confidence
from ._environments import ArrayArms, Environment, FixedArms, SphereArms
from ._movielens import MovieLens, load_movielens
from ._plot import plot_comparison
from ._policies import LinIMED1, LinIMED2, LinIMED3, LinTS, LinUCB, imed_index
from ._policy import Policy
from ._results import Run, Trace, interval
from ._simulation import simulate
from .paper import regret_bound, reproduce_tables

__all__ = [
    "Agent",
    "ArrayArms",
    "Belief",
    "Confidence",
    "Environment",
    "FixedArms",
    "LinIMED1",
    "LinIMED2",
    "LinIMED3",
    "LinTS",
    "LinUCB",
    "MovieLens",
    "Policy",
    "Run",
    "SphereArms",
    "Trace",
    "compare",
    "imed_index",
    "interval",
    "load_movielens",
    "paper",
    "plot_comparison",
    "regret_bound",
    "reproduce_tables",
    "simulate",
]
