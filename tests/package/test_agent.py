"""An agent among threads, pandas labels and policies that remember."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from linimed import Agent, ArrayArms, FixedArms, LinTS, LinUCB

pytestmark = pytest.mark.filterwarnings("error")
ARMS = pd.DataFrame(np.eye(3), ["dear", "good", "big"], ["price", "quality", "size"])
REWARDS = pd.Series([-1.0, 1.0, 0.2], ARMS.index)
SHUFFLED = ARMS[["size", "price", "quality"]]


def trained(features=ARMS, rewards=REWARDS):
    agent = Agent(LinUCB(), 3)
    agent.update(features, rewards)
    return agent


def test_threads_lose_no_update_and_every_snapshot_is_whole(tmp_path):
    agent, x = Agent(LinTS(), 100), np.eye(100)[0]

    def work(worker):
        for i in range(300):
            agent.update(x, 1.0)
            agent.select([x])
            if i % 100 == 0:
                agent.save(path := tmp_path / str(worker))
                for twin in (Agent.load(path), copy.deepcopy(agent)):
                    assert_allclose(twin.estimate[0], 1 - 1 / (1 + twin.observations), rtol=1e-10)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert agent.observations == 1200
    assert_allclose(agent.estimate[0], 1200 / 1201, rtol=1e-10)


@pytest.mark.parametrize("restart", ["none", "file", "pickle"])
@pytest.mark.parametrize("names", [ARMS.columns, [4, 5, 6], [7, (1, "a"), 2.5]], ids=str)
def test_columns_are_matched_by_name(restart, names, tmp_path):
    arms = ARMS.set_axis(names, axis=1)
    agent, shuffled = trained(arms), arms.iloc[:, [2, 0, 1]]
    if restart == "file":
        agent.save(tmp_path / "agent")
        agent = Agent.load(tmp_path / "agent")
    elif restart == "pickle":
        agent = pickle.loads(pickle.dumps(agent))
    assert agent.select(shuffled) == 1
    assert_allclose(agent.explain(shuffled)["mean"], REWARDS / 2)
    agent.update(shuffled, REWARDS)
    for arm, row in shuffled.iterrows():
        agent.update(row, REWARDS[arm])
    assert_allclose(agent.estimate, REWARDS * 3 / 4)


def test_the_first_names_fix_the_order_but_explain_does_not():
    agent = trained(pd.DataFrame(np.eye(3)), REWARDS.to_numpy())
    agent.explain(SHUFFLED)
    assert agent.select(ARMS) == agent.select(SHUFFLED) == agent.select(np.eye(3)) == 1


def test_rewards_are_matched_to_rows_by_label():
    assert_allclose(trained(ARMS, REWARDS.sort_values()).estimate, REWARDS / 2)


@pytest.mark.parametrize("shuffled", ["rows", "rewards", "columns"])
def test_default_numbering_against_another_order_is_ambiguous(shuffled):
    x, y, order = pd.DataFrame(np.eye(3)), pd.Series([-1.0, 1.0, 0.2]), [2, 0, 1]
    with pytest.warns(UserWarning, match=r"default numbering.*to_numpy\(\).*\.loc") as caught:
        if shuffled == "columns":
            means = trained(x, y).explain(x[order])["mean"]
        else:
            means = trained(*((x.loc[order], y) if shuffled == "rows" else (x, y[order]))).estimate
    assert_allclose(means, y / 2)
    assert caught[0].filename == __file__
    assert_allclose(trained(x.loc[order], y.loc[order]).estimate, y / 2)
    assert_allclose(trained(x.loc[order], y.to_numpy()).estimate[order], y / 2)


class Polars:
    """What the package uses of a polars frame."""

    def __init__(self, frame):
        self.columns, self.values = list(frame.columns), frame.to_numpy()

    def __array__(self, dtype=None, copy=None):
        return self.values


class Arrow(Polars):
    column_names = property(lambda self: self.names)

    def __init__(self, frame):
        self.names, self.values, self.columns = list(frame), frame.to_numpy(), frame.to_numpy().T


@pytest.mark.parametrize(
    "offer",
    [
        [row for _, row in SHUFFLED.iterrows()],
        (SHUFFLED.iloc[0], ARMS.iloc[1], ARMS.iloc[2, ::-1]),
        Polars(SHUFFLED),
        Arrow(SHUFFLED),
    ],
    ids=["Series", "Series in three orders", "polars", "Arrow"],
)
def test_other_labelled_tables_are_matched_by_name(offer):
    assert_allclose(trained().explain(offer)["mean"], REWARDS / 2)
    assert_allclose(trained(offer, REWARDS.to_numpy()).explain(ARMS)["mean"], REWARDS / 2)
    world = FixedArms(offer, REWARDS.set_axis(ARMS.columns))
    assert_allclose(world.arms @ world.theta, REWARDS)


def test_a_list_of_frames_is_matched_to_its_first():
    assert_array_equal(ArrayArms([ARMS, SHUFFLED], np.ones((2, 3))).arms, [ARMS, ARMS])


@pytest.mark.parametrize("names", [["cost", "quality", "size"], ["size", "size", "price"]])
def test_other_labels_are_read_by_position_with_a_warning(names):
    with pytest.warns(UserWarning, match=f"'{names[0]}' stands where 'price'") as caught:
        assert trained().select(ARMS.set_axis(names, axis=1)) == 1
    assert caught[0].filename == __file__
    with pytest.warns(UserWarning, match="labels of reward"):
        assert_allclose(trained(ARMS, REWARDS.set_axis(names)).estimate, REWARDS / 2)


def test_environments_match_labels_too():
    theta = pd.Series({"size": 3, "price": 1, "quality": 2})
    assert_array_equal(FixedArms(ARMS, theta).theta, [1, 2, 3])
    rewards = pd.DataFrame({"good": [2], "big": [3], "dear": [1]})
    assert_array_equal(ArrayArms(ARMS, rewards).rewards, [[1, 2, 3]])


class TakesTurns(LinUCB):
    def __init__(self):
        super().__init__()
        self.calls = []

    def index(self, belief):
        self.calls.append(belief.t)
        return np.eye(3)[[len(self.calls) % 3]]


def test_explain_leaves_a_policys_memory_alone():
    agent = Agent(policy := TakesTurns(), 3)
    assert agent.explain(ARMS).chosen["good"]
    assert [agent.select(ARMS) for _ in range(2)] == [1, 2]
    assert agent.policy is policy and policy.calls == [1, 1]
