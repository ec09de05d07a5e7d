"""Small programs that users wrote against the two releases. None may fail, change or be warned.

Each class passes on the release that it names. The second-release files were made at 50729d8,
with ``python test_old_programs.py``. Never write them again.
"""

import json
import multiprocessing
import pickle
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from linimed import (
    Agent,
    ArrayArms,
    Environment,
    FixedArms,
    LinIMED3,
    LinTS,
    LinUCB,
    Policy,
    compare,
    simulate,
)

pytestmark = pytest.mark.filterwarnings("error")
DATA = Path(__file__).parent / "data"
ARMS = np.eye(3)
THREE_ARMS = FixedArms(ARMS, [0.1, 0.2, 0.3])
OFFERS = pd.DataFrame(ARMS, columns=["price", "quality", "size"])


class InStock(LinUCB):
    def __init__(self, mask, log):
        super().__init__()
        self.mask, self.log = mask, log

    def index(self, belief):
        self.log.append(belief.t)
        return np.where(self.mask, super().index(belief), -np.inf)


class Counts(LinUCB):
    def __init__(self, counter):
        super().__init__()
        self.counter = counter

    def index(self, belief):
        self.counter.value += 1
        return super().index(belief)


class TestFirstRelease:
    """c0e60ac"""

    def test_an_agent_sees_the_callers_mask_and_fills_the_callers_log(self):
        mask, log = np.array([True, False, False]), []
        agent = Agent(policy := InStock(mask, log), 3)
        assert agent.select(ARMS) == 0
        mask[:] = False, False, True
        assert agent.select(ARMS) == agent.explain(ARMS).chosen.argmax() == 2
        policy.mask = [False, True, False]
        assert agent.select(ARMS) == 1 and log[:2] == [1, 1]

    def test_a_policy_holds_shared_memory(self):
        policy = Counts(counter := multiprocessing.Value("i", 0))
        agent = Agent(policy, 3)
        agent.select(ARMS)
        agent.explain(ARMS)
        run = simulate(policy, THREE_ARMS, 5, 1001)  # two blocks
        assert counter.value == 12
        assert_array_equal(run.arm, simulate(LinUCB(), THREE_ARMS, 5, 1001).arm)

    @pytest.mark.parametrize("name", ["policy", "_labels", "_state_lock", "_checked", "_built_in"])
    def test_a_subclass_of_agent_uses_a_name_that_was_free(self, name):
        class Page(Agent):
            def __init__(self):
                setattr(self, name, "early")
                super().__init__(LinUCB(0.1), 3)
                setattr(self, name, "homepage")

        agent = Page()
        agent.update(OFFERS, [0, 1, 0])
        assert agent.select(OFFERS) == 1 and getattr(agent, name) == "homepage"

    def test_a_subclass_of_agent_has_its_own_property_named_policy(self):
        class Page(Agent):
            policy = property(lambda self: "homepage")

        assert Page(LinUCB(), 3, ties="first").select(ARMS) == 0

    def test_a_dataclass_subclass_of_agent_has_a_field_named_policy(self):
        @dataclass
        class Slot(Agent):
            policy: str
            n: int

            def __post_init__(self):
                super().__init__(LinUCB(0.1), self.n)

        agent = Slot("homepage", 3)
        agent.update(ARMS, [0, 1, 0])
        assert agent.select(ARMS) == 1 and agent.policy == "homepage"

    def test_a_subclass_of_array_arms_goes_round_again(self):
        class Cycle(ArrayArms):
            def rounds(self, trials, rng):
                while True:
                    yield from super().rounds(trials, rng)

        run = simulate(LinUCB(), Cycle([[1]], [[1], [2]], resample=False), 5)
        assert list(run.reward[0]) == [1, 3, 4, 6, 7]

    def test_an_environment_with_a_generator_of_its_own_is_sampled_only_once(self):
        class World(Environment):
            own = np.random.default_rng(3)

            def rounds(self, trials, rng):
                while True:
                    yield [[1]], [0], self.own.normal(size=(trials, 1))

        run = simulate(LinUCB(), World(), 1, 2000)
        assert_array_equal(run.reward[:, 0], np.random.default_rng(3).normal(size=2001)[1:])


def trained():
    agent = Agent(LinTS(0.5), 3, seed=7)
    agent.update(OFFERS, [-0.2, 0.3, 0.2])
    return agent


def choices(agent):
    return [agent.select(OFFERS[["size", "price", "quality"]]) for _ in range(40)]


class TestSecondRelease:
    """50729d8"""

    def test_its_saved_and_pickled_agents_go_on_as_they_were(self):
        wanted = json.loads((DATA / "second-release.json").read_text())
        unpickled = pickle.loads((DATA / "second-release.pickle").read_bytes())
        for agent in (Agent.load(DATA / "second-release.zip"), unpickled):
            assert agent.policy == LinTS(0.5) and choices(agent) == wanted

    def test_an_agent_is_given_another_policy(self, tmp_path):
        agent = trained()
        agent.policy = LinUCB(0)
        agent.save(tmp_path / "agent")
        assert set(choices(agent)) == {1} and Agent.load(tmp_path / "agent").policy == LinUCB(0)

    def test_a_simulation_leaves_a_policys_state_alone(self):
        policy = InStock([True, True, False], log := [])
        assert simulate(policy, THREE_ARMS, 5, 1001).arm.max() == 1 and log == []

    def test_a_dataclass_policy_is_swept_on_an_environment_with_tie_weights(self):
        @dataclass(frozen=True)
        class Flat(Policy):
            level: float = 0.0

            def index(self, belief):
                return self.level + 0 * belief.mean * belief.log_det[:, None]

        class Weighted(Environment):
            def rounds(self, trials, rng):
                while True:
                    yield np.eye(2), [1, 0], rng.random((trials, 2)), np.array([3, 1])

        table = compare([Flat(), LinIMED3()], Weighted(), 100, 400, alphas=[0.5, 1])
        assert_allclose(table["mean"][:2], 25, atol=1)


if __name__ == "__main__":
    trained().save(DATA / "second-release.zip")
    (DATA / "second-release.pickle").write_bytes(pickle.dumps(trained()))
    (DATA / "second-release.json").write_text(json.dumps(choices(trained())) + "\n")
