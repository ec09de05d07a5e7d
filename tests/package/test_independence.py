"""Trials that are not independent get a warning, and others get none."""

import multiprocessing
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from linimed import Agent, Environment, FixedArms, LinTS, LinUCB, Policy, SphereArms, simulate

pytestmark = pytest.mark.filterwarnings("error")
TWO_ARMS = FixedArms(np.eye(2), [1, 0])
WIDE = FixedArms(np.eye(400)[:2], np.eye(400)[0])  # a block holds one trial


def test_an_agent_and_a_world_with_one_seed_draw_different_numbers():
    chance, clicks = [0.4, 0.6], [[], []]
    for seed in range(3000):
        arm = Agent(LinUCB(), 2, seed=seed).select(np.eye(2))
        clicks[arm].append(np.random.default_rng(seed).random() < chance[arm])
    for seen, p in zip(clicks, chance, strict=True):
        assert stats.binomtest(sum(seen), len(seen), p).pvalue > 1e-3


class Holds(Policy):
    def __init__(self, thing, draw=lambda thing, belief: belief.rng.random()):
        super().__init__()
        self.things, self.draw = [thing], draw

    def index(self, belief):
        return belief.mean + [0.5, self.draw(self.things[0], belief)]


@pytest.mark.parametrize("kind", [np.random.default_rng, np.random.RandomState, random.Random])
def test_a_policys_own_generator_is_a_fault_if_several_blocks_draw_from_it(kind):
    policy = Holds(kind(1), lambda own, belief: own.random())
    with ThreadPoolExecutor(1) as pool:
        for executor in (None, pool):
            with pytest.warns(UserWarning, match="not independent.*belief.rng") as caught:
                simulate(policy, WIDE, 2, 3, executor=executor)
            assert [warning.filename for warning in caught] == [__file__]
    simulate(policy, TWO_ARMS, 2, 20)
    simulate(Holds(kind(1)), WIDE, 2, 3)


def test_blocks_that_must_share_a_policys_lists_get_a_warning():
    simulate(Locked(), TWO_ARMS, 2, 20)
    with pytest.warns(UserWarning, match="cannot be copied in full"):
        simulate(Locked(), TWO_ARMS, 2, 1001)


def test_blocks_that_share_only_what_stays_constant_get_none():
    policy = Holds(multiprocessing.Value("i", 0))
    policy.weights, policy.own = np.ones(2), np.random.default_rng(0)
    policy.draw = lambda thing, belief: policy.own.random()
    simulate(policy, TWO_ARMS, 2, 1001)


class Shop(Environment):
    """Arm 0 is sold out in round 3 alone."""

    def __init__(self, size=2):
        self.stock = np.ones(size, bool)

    def rounds(self, trials, rng):
        for t, round_ in enumerate(TWO_ARMS.rounds(trials, rng), 1):
            self.stock[0] = t != 3
            yield round_


class InStock(Policy):
    def __init__(self, source, read):
        super().__init__()
        self.source, self.read = source, read

    def index(self, belief):
        return 0 * belief.mean + [self.read(self.source)[0], 0.5]


@pytest.mark.parametrize("trials", [1, 1001])
@pytest.mark.parametrize("size, horizon", [(2, 5), (10**6, 3)])
def test_a_change_that_the_policys_copy_misses_gets_a_warning(trials, size, horizon):
    for hold, read in [(lambda s: s.stock, lambda x: x), (lambda s: s, lambda x: x.stock)]:
        shop = Shop(size)
        with pytest.warns(UserWarning, match="'source' changed during the run.*function") as caught:
            simulate(InStock(hold(shop), read), shop, horizon, trials)
        assert [warning.filename for warning in caught] == [__file__]


def test_a_policy_sees_changes_through_a_function():
    shop, log = Shop(), []
    policy = InStock(lambda: shop.stock, lambda fetch: fetch())
    policy.report = log.append
    policy.read = lambda fetch: policy.report(1) or fetch()
    assert (simulate(policy, shop, 4, 1001).arm == [0, 0, 1, 0]).all()


class World(Environment):
    def __init__(self, theta, arms, spread=lambda means, shape: means):
        self.theta, self.arms, self.spread = theta, arms, spread

    def rounds(self, trials, rng):
        theta = self.theta(trials, rng)
        while True:
            arms = self.arms(trials, rng)
            means = self.spread(np.matvec(arms, theta), (trials, 3))
            yield arms, means, means + rng.standard_normal((trials, 1))


ARMS = {
    "fixed": lambda trials, rng: np.eye(3),
    "fresh": lambda trials, rng: rng.dirichlet(np.ones(3), (trials, 3)),
}
SPREADS = {
    "as they come": lambda means, shape: means,
    "broadcast": np.broadcast_to,
    "copied": lambda means, shape: np.broadcast_to(means, shape).copy(),
}
each_world = pytest.mark.parametrize(
    "arms, spread",
    [pytest.param(ARMS[a], SPREADS[s], id=f"{a}, {s}") for a in ARMS for s in SPREADS],
)


@each_world
@pytest.mark.parametrize("own", [None, np.random.default_rng(1)], ids=["rng", "own generator"])
def test_one_random_theta_for_all_trials_gets_a_warning(arms, spread, own):
    world = World(lambda trials, rng: (own or rng).random(3), arms, spread)
    with pytest.warns(UserWarning, match="not independent.*theta"):
        simulate(LinUCB(), world, 3, 50)


@each_world
@pytest.mark.parametrize("trials", [2, 50])
@pytest.mark.parametrize(
    "theta",
    [
        lambda trials, rng: np.array([0.1, 0.7, 0.3]),
        lambda trials, rng: rng.random((trials, 3)),
        lambda trials, rng: np.eye(3)[rng.integers(2, size=trials)],
    ],
    ids=["fixed", "one a trial", "one of two a trial"],
)
def test_a_fixed_theta_or_one_for_each_trial_gets_none(arms, spread, trials, theta):
    for seed in range(10):
        simulate(LinUCB(), World(theta, arms, spread), 3, trials, seed=seed)


@pytest.mark.parametrize("arms", ARMS.values(), ids=ARMS)
@pytest.mark.parametrize("trials", [10, 20, 50])
def test_a_rare_second_theta_gets_none(arms, trials):
    world = World(lambda trials, rng: np.eye(3)[(rng.random(trials) < 0.1).astype(int)], arms)
    for seed in range(200):
        simulate(LinUCB(), world, 1, trials, seed=seed)


@pytest.mark.parametrize("part", ["arms", "rewards"])
def test_broadcasting_does_not_hide_a_shared_draw(part):
    class Hidden(Environment):
        def rounds(self, trials, rng):
            while True:
                arms = rng.random((1 if part == "arms" else trials, 2, 1))
                rewards = rng.random((1 if part == "rewards" else trials, 2))
                shape = (trials, 2)
                yield np.broadcast_to(arms, (*shape, 1)), [0, 0], np.broadcast_to(rewards, shape)

    with pytest.warns(UserWarning, match="not independent"):
        simulate(LinUCB(), Hidden(), 3, 4)


@pytest.mark.parametrize("world, trials", [(WIDE, 3), (TWO_ARMS, 2000)])
def test_an_environment_that_restarts_its_own_generator_gets_a_warning(world, trials):
    class Restarts(Environment):
        def rounds(self, trials, rng):
            return world.rounds(trials, np.random.default_rng(1))

    with pytest.warns(UserWarning, match="not independent.*the rng that is given"):
        simulate(LinUCB(), Restarts(), 3, trials)


def test_a_restarted_generator_is_seen_in_rewards_without_noise():
    class Restarts(Environment):
        def rounds(self, trials, rng):
            own = np.random.default_rng(1)
            while True:
                yield np.eye(2), (means := own.random((trials, 2))), means

    with pytest.warns(UserWarning, match="not independent.*the rng that is given"):
        simulate(LinUCB(), Restarts(), 3, 2000)


def test_an_environment_that_draws_nothing_may_repeat_itself():
    class Certain(Environment):
        def rounds(self, trials, rng):
            while True:
                yield np.eye(2), [1, 0], np.tile([1, 0], (trials, 1))

    simulate(LinTS(), Certain(), 3, 2000)


class Same(LinTS):
    traced_values = LinTS.index


class Calls(LinTS):
    def traced_values(self, belief):
        return self.index(belief)


class Cools(LinTS):
    calls = 0

    def index(self, belief):
        self.calls += 1
        return LinTS(1 / self.calls).index(belief)

    def traced_values(self, belief):
        return self.index(belief)


class Homeless(LinTS):
    def traced_values(self, belief):
        return self.index(belief)

    traced_values.__module__ = None  # as exec leaves it


class Borrows(LinTS):
    traced_values = LinTS.index

    def index(self, belief):
        return super().index(belief)


class Locked(LinTS):
    def __init__(self):
        super().__init__()
        self.lock, self.calls = threading.Lock(), [0]

    def index(self, belief):
        with self.lock:
            self.calls[0] += 1
        return LinTS(1 / self.calls[0]).index(belief)

    def traced_values(self, belief):
        return self.index(belief)


def test_explain_leaves_alone_the_lists_of_a_policy_with_a_lock():
    Agent(policy := Locked(), 2).explain(np.eye(2))
    assert policy.calls == [0]


@pytest.mark.parametrize("kind", [Same, Calls, Cools, Homeless, Borrows, Locked])
def test_tracing_never_changes_a_run(kind):
    plain, traced = (simulate(kind(), SphereArms(5, [1, 0]), 30, 4, trace=t) for t in (False, True))
    assert_array_equal(plain.arm, traced.arm)
    if kind not in (Cools, Locked):  # the gaps are those of the very draw that was played
        index = traced.trace.index
        assert_allclose(traced.trace.gap, index.max(axis=2, keepdims=True) - index)
