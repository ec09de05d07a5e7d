"""The advice as a reader would paste it, and the families and the runner behind it."""

import re
from itertools import islice

import nbformat
import numpy as np
import pandas as pd
import pytest

import linimed
from bookkit import long_run
from bookkit.problems import fixed_gap
from bookkit.side_by_side import play
from linimed import Confidence, LinIMED1, LinIMED2, LinIMED3, LinTS, LinUCB, paper, simulate
from scripts import CHAPTERS


def cell(chapter, text):
    cells = nbformat.read(CHAPTERS / f"{chapter}.ipynb", 4).cells
    [source] = [cell.source for cell in cells if text in cell.source]
    return source


CHOOSING = {}
exec(cell("choosing", "import play") + "\n" + cell("choosing", "class Family"), CHOOSING)
FAMILIES = CHOOSING["FAMILIES"]
STEADY = [kind(a) for kind in (LinUCB, LinIMED1, LinIMED2, LinIMED3) for a in (0.06, 1)]


def test_the_advice_names_the_settings_that_the_chapter_scores():
    advice = cell("choosing", "(what-to-use)=")
    policies = [eval(call, vars(linimed)) for call in re.findall(r"Lin\w+\(alpha=.*?\)", advice)]
    scored = [CHOOSING[name] for name in ("DEFAULT", "NOISY", "SAFE")]
    assert [(policy.name, policy.alpha) for policy in policies] == scored


def test_the_default_as_pasted_has_its_recorded_regret():
    [pasted] = re.findall(r"```python\n(.*?)\n```", cell("choosing", "(what-to-use)="))
    settings = eval(f"dict({pasted})", dict(vars(linimed)))
    seed = list(FAMILIES).index("sphere 0.1")
    run = simulate(
        environment=FAMILIES["sphere 0.1"],
        horizon=1000,
        seed=seed,
        ties="first",
        trials=100,
        **settings,
    )
    record = pd.read_csv(CHAPTERS / "choosing-study.csv", index_col=[0, 1, 2, 3])
    recorded = record["mean"]["sphere 0.1", 1000, *CHOOSING["DEFAULT"]]
    assert run.regret[:, -1].mean() == pytest.approx(recorded, rel=0.01)


@pytest.mark.parametrize("name", FAMILIES)
def test_a_family_keeps_to_what_the_learner_is_told(name):
    family = FAMILIES[name]
    for arms, means, _ in islice(family.rounds(50, np.random.default_rng(0)), 3):
        assert np.linalg.norm(arms, axis=2).max() <= 1 + 1e-9
        assert np.abs(means).max() <= 1 + 1e-9
    assert len(set(means.argmax(axis=1))) > 1, "the best arm has no fixed place"
    if name != "MovieLens":
        _, theta = family.draw(np.random.default_rng(0), 50)
        assert np.linalg.norm(theta, axis=1).max() <= 1 + 1e-9
        assert not family.clicks or means.min() >= 0


def assert_as_alone(policies, environment):
    told, rounds = Confidence(ridge=2, noise=0.3, arm_norm=1.5), [7, 60]
    together = play(policies, environment, told, rounds, 4, seed=100)
    for policy in policies:
        options = dict(confidence=told, seed=100, ties="first", checkpoints=rounds)
        alone = simulate(policy, environment, 60, 4, **options)
        assert np.allclose(together.sort_index(axis=1)[policy.name, policy.alpha], alone.regret)


@pytest.mark.parametrize("name", [*FAMILIES, "fixed gap"])
def test_policies_play_together_as_they_do_alone(name):
    environment = fixed_gap() if name == "fixed gap" else FAMILIES[name]
    assert_as_alone([LinUCB(0), *STEADY, LinIMED3(0.06, c=300)], environment)


def test_lints_draws_as_it_does_alone():
    assert_as_alone([LinUCB(), LinTS(0.3)], FAMILIES["positive 1"])


def test_the_long_run_is_on_the_packages_end_of_optimism():
    arms, means, _ = next(long_run.EveryProblem().rounds(112, np.random.default_rng(0)))
    row = long_run.TRIALS * list(long_run.PROBLEMS).index("ε = 0.005")
    instance = paper.end_of_optimism(0.005)
    order = np.argsort(instance.arms @ instance.theta)
    assert np.allclose(arms[row], instance.arms[order])
    assert np.allclose(means[row], [0, 0.995, 1])


@pytest.mark.parametrize(
    ("theta", "cause"),
    [("[1, 7, 4, 2]", "chances of a click"), ("[0.1, 0.7, 0.4]", "3 entries.*4 topics")],
)
def test_a_readers_bad_theta_is_refused_with_its_cause(theta, cause):
    source = re.sub(r"theta = .*", f"theta = np.array({theta})", cell("own-problem", "topics = ["))
    with pytest.raises(ValueError, match=cause):
        exec(source, {"np": np})
