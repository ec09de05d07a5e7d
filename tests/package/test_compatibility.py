"""What the first release computed, pickled and let a user write still holds.

The two files named first-release were made by that release, at commit c0e60ac, with
``python test_compatibility.py``. Never write them again.
"""

import json
import pickle
import threading
import zlib
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import linimed
from linimed import Agent, ArrayArms, Confidence, FixedArms, SphereArms, compare, simulate

DATA = Path(__file__).parent / "data"
CONFIDENCE = Confidence(ridge=0.8, noise=0.2, arm_norm=5)
WAVE = np.sin(np.arange(1, 721) ** 2)
POLICIES = [
    linimed.LinUCB(0.5),
    linimed.LinTS(0.4),
    linimed.LinIMED1(0.3),
    linimed.LinIMED2(0.1),
    linimed.LinIMED3(0.2, c=2),
]
ENVIRONMENTS = {
    "copies": lambda: FixedArms([[0, 1], [0.7, 0.7], [0.7, 0.7], [0, 0], [1, 0]], [1, 0], 0.1),
    "many arms": lambda: FixedArms(WAVE[:180].reshape(30, 6), WAVE[:6], 0.3),
    "many features": lambda: SphereArms(3, WAVE[:16], 0.2),
    "two blocks": lambda: SphereArms(3000, [0.6, 0.8], 0.2),
    "arrays": lambda: ArrayArms(WAVE.reshape(60, 4, 3), WAVE[:240].reshape(60, 4)),
    "MovieLens": lambda: linimed.load_movielens().environment(20),
}


def play(agent, rounds=30):
    chosen = []
    for t in range(agent.observations, agent.observations + rounds):
        arms = np.tile(WAVE[12 * t : 12 * t + 12].reshape(4, 3), (2, 1))
        chosen.append(agent.select(arms))
        agent.update(arms[chosen[-1]], WAVE[t])
    return chosen


def results(name):
    """For each policy, a checksum of its choices and a sum of everything else that it gave."""
    summary = {}
    environment = ENVIRONMENTS[name]() if name != "Agent" else None
    for policy in POLICIES:
        choices, total = [], 0.0
        for ties, delay in product(["random", "first"], [0, 2]):
            options = dict(confidence=CONFIDENCE, seed=5 + delay, ties=ties)
            if environment is None:
                agent = Agent(policy, 3, horizon=30, **options)
                agent._rng = np.random.default_rng(options["seed"])  # that release's stream
                choices += play(agent)
                total += agent.estimate.sum()
                continue
            run = simulate(policy, environment, 20, 9, delay=delay, trace=True, **options)
            choices += run.arm.tolist()
            for array in (run.regret, run.reward, *vars(run.trace).values()):
                total += np.arctan(array).mean()
        if environment is not None:
            table = compare([policy], environment, 5, 4, alphas=[0.1, 1], confidence=CONFIDENCE)
            total += table.select_dtypes("number").to_numpy().sum()
        summary[policy.name] = [zlib.crc32(str(choices).encode()), total]
    return summary


@pytest.mark.parametrize("name", [*ENVIRONMENTS, "Agent"])
def test_seeded_results_are_those_of_the_first_release(name):
    wanted = json.loads((DATA / "first-release.json").read_text())[name]
    for policy, (choices, total) in results(name).items():
        assert [choices, total] == [wanted[policy][0], pytest.approx(wanted[policy][1], rel=1e-9)]


def objects():
    agents = [Agent(policy, 3, confidence=CONFIDENCE, horizon=50) for policy in POLICIES]
    for agent in agents:
        agent._rng = np.random.default_rng(0)
        play(agent, 10)
    environment = ENVIRONMENTS["copies"]()
    return agents, environment, simulate(POLICIES[1], environment, 3, trace=True)


def test_pickles_of_the_first_release_load():
    agents, environment, run = pickle.loads((DATA / "first-release.pickle").read_bytes())
    for old, new in zip(agents, objects()[0], strict=True):
        assert old.policy == new.policy and play(old) == play(new)
    assert_allclose(simulate(POLICIES[1], environment, 3, trace=True).trace.mean, run.trace.mean)


@pytest.mark.parametrize("policy", POLICIES, ids=lambda policy: policy.name)
def test_a_subclass_keeps_the_names_that_it_may_already_use(policy):
    names = "update value values cap gap reset copy optimistic weights tie_weights".split()
    taken = dict.fromkeys(names, lambda *_: pytest.fail("a user's own method was called"))
    mine = type("Mine", (type(policy),), taken)(**vars(policy))
    world = type("World", (SphereArms,), taken)(4, [0.6, 0.8])
    ours, wanted = (simulate(p, world, 9, 3, trace=True) for p in (mine, policy))
    assert_array_equal(ours.trace.gap, wanted.trace.gap)


def test_a_subclass_of_agent_keeps_its_own_lock_and_policy():
    class Guarded(Agent):
        def __init__(self, policy):
            super().__init__(policy, 3, confidence=CONFIDENCE)
            self.policy, self._lock = policy, threading.Lock()

        def select(self, arms):
            with self._lock:
                return super().select(arms)

    assert play(Guarded(POLICIES[1])) == play(Agent(POLICIES[1], 3, confidence=CONFIDENCE))


if __name__ == "__main__":
    lines = (f'"{name}": {json.dumps(results(name))}' for name in [*ENVIRONMENTS, "Agent"])
    (DATA / "first-release.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    (DATA / "first-release.pickle").write_bytes(pickle.dumps(objects()))
