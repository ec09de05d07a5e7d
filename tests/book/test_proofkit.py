"""The checker refuses what is false, undefined or circular, and says why."""

import ast
import importlib
import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest
import sympy as sp

from linimed import Confidence, LinIMED1, LinIMED2, LinIMED3, LinUCB, SphereArms, simulate
from proofkit import *
from proofkit import display, proofs, search, store
from proofkit.floats import breaking, meeting
from proofkit.kernel import codec, rules
from proofkit.kernel.library import Library
from proofkit.kernel.solver import Unproved
from proofkit.kernel.terms import OfRun
from proofkit.theory.model import AXIOMS, LIMITS
from proofkit.typeset import tex

x, y = variables("x y", real=True)
a = Symbol("a", nonnegative=True)
k = Symbol("k", positive=True)
i = Symbol("i", positive=True, integer=True)
f = Sequence("f", nonnegative=True)


@pytest.fixture(autouse=True)
def shown(monkeypatch):
    """The evidence, words and body of what the checks show, in a session of their own."""
    outputs = []

    def keep(step, evidence, words, body, *_, **__):
        outputs.append((evidence, words, " ".join(getattr(part, "tex", part) for part in body)))

    monkeypatch.setattr(display, "show", keep)
    monkeypatch.setattr(store.library, "session", {})
    monkeypatch.setattr(proofs, "PATIENT", ())
    return outputs


def refused(why, check, *args, **keywords):
    with pytest.raises(CheckFailed, match=f"^X: .*{why}"):
        check("X", "", *args, **keywords)


@pytest.mark.parametrize(
    "claim, given",
    [
        (chain((gap - 2 * gap / k) / (1 - 2 / k), "==", gap), ()),
        (chain(log(x) + 1, ">", log(x)), x < 0),
        (chain(sqrt(x) + 1, ">", sqrt(x)), ()),
        (chain(1 / sqrt(a) + 1, ">", 0), ()),
        (chain(Named("z", 1 / x) * x, "==", 1), ()),
        (k + 1 > 1 / (1 + k), 1 / x > 0),
        (chain(Total(log(est)) + 1, ">", Total(log(est))), est > 0),
        (chain(Sum(1 / (i - 2) ** 2, (i, 1, n)), ">=", 0), ()),
        (chain(Sum(i, (i, 5, n)), "<=", n**2), ()),
    ],
)
def test_a_term_must_have_a_value(claim, given):
    refused("have a value", prove, claim, given)


def test_a_statement_is_not_reused_at_a_pole():
    prove("A", "", chain(Named("z", 1 / k) * k, "==", 1))
    refused("false|unproved", prove, x**2 > 0, using=[cite("A", {k: x**2})])
    refused("false|unproved", prove, x**2 > 0, using=[cite("A", {k: 1 / x**2})])


@pytest.mark.parametrize("term", [sp.Limit(log(1 + a * k) / log(k), k, oo), sp.Derivative(k, k)])
def test_limits_and_derivatives_are_refused(term):
    refused("no limit", prove, chain(term, "==", 1))


@pytest.mark.parametrize("constant", [2**d, log(T), beta_T, Gamma, w, Named("c", d)])
def test_the_constant_of_a_rate_cannot_hide_the_dimension_or_the_horizon(constant):
    with pytest.raises(CheckFailed, match="must not depend"):
        order(paper_rate, constant)


def test_a_rate_must_hold_for_every_dimension():
    excess = paper_rate + 2**d * sqrt(T) * log(T)
    refused("false", prove, excess <= order(paper_rate, 100), T >= 3)


@pytest.mark.parametrize(
    "given", [x <= y, y >= x, 2 * x - 2 * y <= 0, (x <= y) & (C >= 1), Event("E", x <= y)]
)
def test_a_claim_is_not_its_own_hypothesis(given):
    refused("circular", prove, x <= y, [given, C >= 1])


def test_a_check_cannot_cite_itself_by_way_of_another():
    prove("X", "", x**2 + 1 >= 2 * x)
    prove("Y", "", x**2 + 2 >= 2 * x, using=["X"])
    refused("circular", prove, x**2 + 3 >= 2 * x, using=["Y"])


def test_both_sides_may_not_be_the_same():
    refused("both sides the same", prove, chain(2 * k * 3, "==", 6 * k))


def test_hypotheses_must_be_satisfiable_with_the_true_logarithm():
    refused("no values", prove, x > 0, log(k) > k)


@pytest.mark.parametrize("counter", [t, i])
def test_sum_does_not_take_the_rounds_to_be_alike(counter):
    claim = chain(Sum(gap, (counter, 1, T)) ** 2, "==", T * Sum(gap**2, (counter, 1, T)))
    refused("Total", prove, claim)


def test_total_does_not_take_the_rounds_to_be_alike():
    refused("unproved", prove, chain(Total(gap) ** 2, "==", T * Total(gap**2)))
    refused("unproved", prove, chain(Total(gap), "==", T * gap))
    refused("unproved", prove, chain(Expected(Total(gap) ** 2), "==", R_T**2))
    prove("A", "", chain(Expected(Total(k * gap + 1)), "==", k * R_T + T))


def test_what_is_given_of_one_round_or_run_is_not_summed_or_averaged():
    refused("same throughout", prove, Total(gap) <= T, gap <= 1, via=summed(gap <= 1))
    refused("same throughout", prove, R_T <= 1, Total(gap) <= 1, via=averaged(Total(gap) <= 1))
    refused("unproved", prove, R_T <= 2 * T, Total(gap) <= T, via=summed(gap <= gap**2 + 1))
    refused("one round", prove, Expected(gap) <= 1)


def test_a_citation_cannot_carry_a_varying_value_under_a_sum():
    prove("A", "", chain(Total(k * gap), "==", k * Total(gap)))
    refused("held fixed", prove, Total(w * gap) <= w * Total(gap), using=[cite("A", {k: w})])
    prove("B", "", chain(Expected(k * Total(gap)), "==", k * R_T))
    refused("held fixed", prove, x > 0, using=[cite("B", {k: 1 + Total(gap)})])


def test_a_sequence_keeps_its_sign_in_every_round():
    prove("A", "", chain(Total(f), ">", -1))
    refused("every round", prove, Total(est) > -1, est >= 0, using=[cite("A", {f: est})])


def test_a_citation_cannot_replace_a_quantity_or_leave_a_range():
    refused("no such variable", prove, w <= 1, ASSUMPTION_1, using=[cite("M.bounded", {gap: w})])
    prove("A", "", n**2 >= n)
    refused("whole values", prove, k**2 >= k, using=[cite("A", {n: k})])
    prove("B", "", k + 1 / k >= 2)
    refused("false", prove, x + 1 / x >= 2, x < 0, using=[cite("B", {k: x})])


def test_a_fact_made_by_hand_is_not_believed():
    refused("using takes", prove, x > -1, using=[x > 0])
    with pytest.raises(CheckFailed, match="only the kernel"):
        Proof(object(), "A", (), (x > 0,))


def test_a_step_that_is_not_proved_cannot_be_cited():
    refused("cites nothing, which is not proved", prove, x**2 + 1 > x, using=["nothing"])
    with pytest.raises(CheckFailed):
        prove("EP.log", "", x > 0)
    refused("cites EP.log, which is not proved", prove, x**2 + 1 > x, using=["EP.log"])


def test_induction_needs_its_base_and_its_step():
    odd = Sum(Max(2 * i - 1, 0), (i, 1, n))
    prove("A", "", chain(odd, "==", n**2), induction=n)
    refused("false", prove, chain(odd, "==", n**2 + 1), induction=n)
    refused("false|unproved", prove, odd <= 3 * n, induction=n)
    refused("false|unproved", prove, odd <= 3, n >= 2, induction=n)


def test_a_divergent_series_has_no_value():
    refused("cannot sum", prove, chain(Sum(1 / i, (i, 1, oo)), ">", 0))


def test_unequal_is_understood():
    prove("A", "", chain(x**2 + 1, "!=", x))
    refused("false", prove, chain(x**2, "!=", x))
    refused("false in", observe, chain(w, "!=", beta * u), sample_rounds(LinIMED1()))


def test_symbols_that_look_alike_are_refused():
    refused("two different symbols", prove, Symbol("w", real=True) < w)


@pytest.mark.parametrize(
    "point, why",
    [
        ({s: 3, T: 3}, "defined name"),
        ({T: 3, d: Rational(1, 2)}, "cannot be"),
        ({T: 1, d: 1}, "cannot be"),
        ({T: 3.0, d: 1}, "exact"),
        ({T: 3, d: 1}, "true at this point"),
    ],
)
def test_a_counterexample_must_be_one(point, why):
    refused(why, refute, s**2 <= d * log(T), at=point)


def test_a_counterexample_must_meet_the_hypotheses_and_the_model():
    refused("does not meet", refute, gap <= w, gap <= 1, at={gap: 2, w: 1})
    point = {gap: 1, w: Rational(1, 2), beta: 1, u: 1}
    refused("whole model", refute, gap <= w, at=point)
    refused("no value", refute, log(x) > 0, at={x: -1})


def test_an_order_is_refuted_only_for_every_constant():
    refute("A", "", T <= k * sqrt(T), for_every=k, at={T: ceiling(k**2) + 2})
    refused("false|unproved", refute, T <= k * sqrt(T), for_every=k, at={T: 100})
    refused("false|unproved", refute, T <= k, for_every=k, at={T: floor(k)})
    refused("whole", refute, T <= k, for_every=k, at={T: k + 2})
    refused("sets settings", refute, gap <= k, for_every=k, at={gap: k + 2})


def test_a_failure_tells_false_from_unproved_and_shows_values(shown):
    hypotheses = [LINIMED_1, B_t, C_t, ~D_t]
    refused("is false", prove, w >= 2 * delta**2, hypotheses)
    assert "These values meet the hypotheses and the model" in shown[-1][2]
    refused("unproved, but not shown to be false", prove, w >= delta**2, hypotheses)
    refused("is false", prove, Sum(12 * 2**i, (i, 1, n)) < 40 / Gamma, 2**n * Gamma < 2)
    assert "These values meet" in shown[-1][2]
    refused("is false", enclose, Sum(1 / i**2, (i, 1, 100)) < decimal("1.6"))
    assert "1.6349839" in shown[-1][2]
    samples = sample_rounds(LinIMED1())
    refused(r"false in \d+ of the", observe, w >= 2 * delta**2, samples, hypotheses)
    assert r"\Delta = " in shown[-1][2]
    refused("never reaches", observe, w >= 1, samples, gap > 5)


def test_outside_jupyter_a_check_prints_its_line(monkeypatch, capsys):
    monkeypatch.undo()
    enclose("A", "Pi is less than 4.", chain(pi, "<", 4))
    assert capsys.readouterr().out == "A [enclosed] Pi is less than 4.\n"


def test_matrices_are_compared_in_every_dimension():
    V, X = sp.MatrixSymbol("V", i, i), sp.MatrixSymbol("X", i, i)
    prove_matrices("A", "", (V + X) * V, V * V + X * V)
    refused("cannot show", prove_matrices, (V + X) * V, V * V + V * X)


def test_a_check_shows_what_the_prose_shows():
    assert tex(w >= delta**2) == r"w \ge \delta^{2}"
    assert tex(log(T) * beta_T * d) == r"d \beta_T \log T"
    assert tex(decimal("1.0975614")) == "1.0975614"
    assert decimal(0.1) == decimal("0.1")
    assert tex(log(T) ** Rational(3, 2)) == r"\log^{3/2} T"


def test_the_constants_of_two_rates_are_shown_apart(shown):
    prove("A", "", [T <= order(T, 2), 3 * d <= order(d, 5)])
    refute("B", "", order(k, 5) <= order(k, 2), at={k: 1})
    (*_, proved), (*_, refuted) = shown
    assert r"T \le {c}_{1} T" in proved and r"3 d \le {c}_{2} d" in proved
    assert "{c}_{1} = 2" in proved and "{c}_{2} = 5" in proved
    assert "{c}_{1} = 5" in refuted and "{c}_{2} = 2" in refuted


def test_statements_survive_storage():
    formulas = (
        LINIMED_1 | ~leader_pulled,
        Implies(B_t, Min(w, E) <= pi * peeled(k, Gamma_5)),
        Sum(count(2**-i) * Total(f), (i, 1, n)) < ceiling(x) + log_det(a) / 3,
    )
    for formula in formulas:
        text = json.dumps(codec.tree(formula, store.library.names))
        assert codec.term_of(json.loads(text), store.VOCABULARY) == formula


def test_whatever_is_proved_at_random_is_true_at_random():
    """An independent judge: plain floating point, through SymPy's own lambdify."""
    rng = np.random.default_rng(0)
    terms = [
        k,
        a,
        sqrt(k),
        log(1 + k),
        log(k + a),
        exp(-a),
        exp(a),
        2**a,
        Min(k, a),
        floor(k),
        1 / k,
    ]
    values = 10 ** rng.uniform(-2, 1, (2, 2000))
    proved = 0
    for _ in range(60):
        left, right, other = (terms[j] for j in rng.choice(len(terms), 3, replace=False))
        try:
            prove("A", "", chain(left, "<=", right + other), using=[log_tangent(1 + k, at=1)])
        except CheckFailed:
            continue
        proved += 1
        assert (sp.lambdify((k, a), right + other - left)(*values) >= -1e-12).all()
    assert proved >= 5


@pytest.mark.parametrize(
    "policy",
    [LinIMED1(), LinIMED2(), LinIMED3(), LinIMED3(c=1), LinUCB()]
    + [LinIMED1(0.3), LinIMED2(0.3), LinIMED3(2), LinUCB(2)],
)
def test_the_model_is_true_of_the_real_policies(policy):
    tested = 0
    for name, axiom in AXIOMS.items():
        whole = [unfolded(formula) for formula in axiom.claim]
        if any(formula.has(Expected, OfRun) for formula in whole):
            continue
        for sample, rows in sample_rounds(policy).items():
            if sample == "runs" or not any(formula.has(Total) for formula in whole):
                applies = meeting(axiom.given, rows)
                assert not (applies & breaking(axiom.claim, rows)).any(), (name, sample)
                tested += applies.any()
    assert tested >= 20
    for rows in sample_rounds(policy).values():
        assert violations([x for x in LIMITS if x.free_symbols], rows) == 0


def test_the_model_tells_the_policies_apart():
    for policy, other in [
        (LinIMED2(), "M.index1"),
        (LinIMED1(), "M.index2"),
        (LinIMED1(), "M.values"),
        (LinIMED1(0.3), "M.index1"),
    ]:
        assert violations(AXIOMS[other].claim, sample_rounds(policy)["random states"]) > 0


@pytest.mark.parametrize("threshold", [0, 0.05, 0.4])
def test_the_facts_about_determinant_and_trace_are_true_of_a_run(threshold):
    theta, confidence = np.full(3, 0.5), Confidence(ridge=0.7, noise=0.1)
    run = simulate(LinIMED3(), SphereArms(4, theta, 0.1), 200, confidence=confidence, trace=True)
    rows = rounds_of(run, LinIMED3(), theta, confidence).assign(m=threshold)
    pulls = run.trace.arms[0, np.arange(200), run.arm[0]][rows.u >= threshold]
    V = 0.7 * np.eye(3) + pulls.T @ pulls
    measured = {log_det(m): sp.Float(np.linalg.slogdet(V)[1]), trace(m): sp.Float(np.trace(V))}
    for name in ("LA.determinant", "LA.trace", "LA.means"):
        assert not breaking([replaced(x, measured) for x in AXIOMS[name].claim], rows).any()


@pytest.mark.parametrize("odd", [Symbol("z", negative=True), Symbol("z", even=True), sp.Dummy("z")])
def test_a_symbol_that_a_statement_cannot_record_is_refused(odd):
    refused("declare|Dummy", prove, chain(Named("y", odd) ** 2, "==", odd**2))


def test_a_counterexample_obeys_the_model_whether_or_not_it_is_named():
    refused("whole model", refute, gap <= 1, ASSUMPTION_1, at={gap: 2})
    refused("whole model", refute, I_pulled <= I_best, LINIMED_1, at={I_pulled: 1, I_best: 0})
    refute("A", "", I_pulled <= I_best, at={I_pulled: 1, I_best: 0})


def test_a_point_cannot_refute_a_sum_over_rounds():
    refused("one round", refute, chain(Total(t), ">", Total(1)), at={t: 1})
    hidden = {T: ceiling(Expected(Total(1))) + 1}
    refused("must be exact", refute, chain(k + 1, ">", k), for_every=k, at=hidden)


def test_an_unknown_connective_is_not_guessed_at():
    refused("does not know", refute, (k > 1) ^ (k > 5), at={k: 2})


def test_a_series_or_an_expectation_must_have_a_value():
    swinging, growing = Sum((-1) ** i, (i, 1, oo)), Sum(1 / i, (i, 1, oo))
    refused("cannot sum", enclose, chain(swinging + 1, ">", swinging))
    refused("cannot sum", prove, chain(growing, "==", Named("S", growing)))
    share = Expected(Total(gap) / Named("G", Total(gap)))
    refused("have a value", prove, chain(share, "==", 1), Total(gap) > 0)


def test_hypotheses_may_not_contradict_the_model():
    refused("contradict", prove, R_T <= 0, [ASSUMPTION_1, gap > 1], using=["M.bounded"])
    refused("never met", prove, x**2 + 1 > x, [LINIMED_1, LINIMED_3])


def test_an_index_may_not_look_like_another_symbol():
    lookalike = Symbol("q", integer=True)
    refused("two different", prove, chain(Sum(q, (lookalike, 1, 3)), "==", 3 * q))
    constant = Symbol("t", positive=True)
    refused("two different", prove, chain(Total(constant), "==", T * constant))


def test_a_family_of_counterexamples_may_assume_assumption_1_unless_it_sets_theta():
    misses = chain(Expected(Total(Indicator(~B_t))), "==", pi**2 / 6)
    family = {"for_every": n, "using": ["L1.misses"]}
    refute("A", "", misses, ASSUMPTION_1, {T: n + 2, d: 2}, **family)
    refused("false|unproved", refute, misses, ASSUMPTION_1, {d: 2, S: 1, theta_norm: 2}, **family)


KIT = Path(store.__file__).parent


def test_the_kernel_imports_nothing_else_of_ours():
    allowed = sys.stdlib_module_names | {"sympy", "z3", "mpmath"}
    for path in (KIT / "kernel").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                assert {x.name.split(".")[0] for x in node.names} <= allowed, path.name
            elif isinstance(node, ast.ImportFrom) and node.level != 1:
                assert node.level == 0 and node.module.split(".")[0] in allowed, path.name


def test_nothing_outside_the_kernel_names_its_key():
    outside = [*KIT.glob("*.py"), *KIT.glob("theory/*.py")]
    words = {word for path in outside for word in re.findall(r"\w+", path.read_text("utf-8"))}
    assert "Proof" in words and "KEY" not in words


def test_a_proof_is_a_value_that_later_proofs_are_given():
    first = prove("A", "", gap <= k + 1, ASSUMPTION_1, using=["M.bounded"])
    second = prove("B", "", gap < 3, ASSUMPTION_1, using=[cite(first, {k: 1})])
    assert (second.given, second.claim) == ((ASSUMPTION_1,), (gap < 3,))
    assert second.rests_on == {"A", "M.bounded"}
    prove("A", "", x**2 + 1 > x)
    refused("present proof", prove, gap < 3, ASSUMPTION_1, using=[first])


def test_a_true_statement_is_not_called_false(shown):
    point = {gap: 1, w: Rational(1, 100), error: 0, beta: 1}
    refused("whole model", refute, wide(4), [LINUCB, B_t], at=point)
    for claim in (theta_norm <= S, top_eigenvalue <= lam + T * L**2):
        assert prove("P", "", claim, ASSUMPTION_1, may_fail=True) is None
        assert shown[-1][0] == "failed" and "unproved" in shown[-1][1]


def test_the_kernel_takes_no_counterexample_on_the_word_of_the_search():
    whole = search.completed([wide(4)], [B_t], {gap: 1, w: Rational(1, 100)})
    store.library.refute([wide(4)], [B_t], whole)
    for spoilt in [{**whole, u: whole[u] + 1}, {x: whole[x] for x in whole if x != est}]:
        with pytest.raises(CheckFailed):
            store.library.refute([wide(4)], [B_t], spoilt)


@pytest.mark.parametrize(
    "given, way",
    [
        ([LINUCB, B_t, gap > 3 * sqrt(w)], {"using": ["M.ucb", "LA.errors"]}),
        ([ASSUMPTION_1, R_T > T], {"using": ["M.bounded"], "via": summed(gap <= 1)}),
        ([ASSUMPTION_1, theta_norm > S], {}),
        ([LINIMED_1 & LINUCB], {}),
        ([Rule("ahead", est_gap < est_top - est, est_top <= est)], {}),
        ([Rule("only at first", t < 2)], {}),
    ],
)
def test_hypotheses_that_the_model_never_meets_are_reported(given, way):
    refused("never met", prove, R_T <= 0, given, **way)


def test_a_guard_that_runs_out_of_time_says_so(shown, monkeypatch):
    def slow_on_contradictions(goal, *rest, establish=rules.establish):
        if goal is sp.false:
            raise Unproved(goal, decided=False)
        return establish(goal, *rest)

    monkeypatch.setattr(rules, "establish", slow_on_contradictions)
    prove("A", "", R_T <= 0, [ASSUMPTION_1, gap > 1], using=["M.bounded"])
    assert "may never be met: the test of that ran out of time" in shown[-1][1]


@pytest.mark.parametrize(
    "tie", [k >= T, k >= log(log(T)), k >= d, [k >= a, a >= T], k >= R_T + 1, k >= Total(gap)]
)
def test_a_hypothesis_cannot_put_the_horizon_into_a_constant(tie):
    way = {"via": summed(gap <= 1), "using": ["M.bounded"]}
    refused("hide T", prove, R_T <= order(1, k), [ASSUMPTION_1, tie], **way)


def test_a_citation_cannot_put_the_horizon_into_a_constant():
    linear = prove("A", "", a <= order(log(T), 2 * k), a <= k * log(T))
    refused("must not depend", prove, T <= 2 * T * log(T), using=[cite(linear, {k: T})])
    with pytest.raises(CheckFailed, match="must not depend"):
        Constant("c", T)


def test_two_names_may_not_look_alike():
    refused("called M", prove, chain(Named("M", k), "<", Named("M", 2 * k)))


def test_a_singular_matrix_is_not_inverted():
    X, V = sp.MatrixSymbol("X", i, 1), sp.MatrixSymbol("V", i, i)
    inverse = (X * X.T).I
    refused("no inverse", prove_matrices, inverse * (X * X.T + V), sp.Identity(i) + inverse * V)


def test_a_hypothesis_that_is_true_by_its_signs_is_accepted():
    assert prove("A", "", x**2 + 1 > x, given=[est_gap >= 0]).given == ()


def test_a_conclusion_needs_a_value_only_where_its_premise_holds():
    prove("A", "", Implies(x > 1, log(x) > 0))
    refused("have a value", prove, Implies(x > -1, log(x) + 1 > log(x) / 2 + log(x) / 3))


def test_a_stored_statement_goes_stale_when_the_theory_changes():
    texts = {}
    texts["A"] = store.library.encoded(
        prove(
            "A", "", G_T <= T * L**2 / lam, using=[G_T, log_tangent(1 + T * L**2 / (d * lam), at=1)]
        )
    )
    texts["B"] = store.library.encoded(prove("B", "", x**2 + 1 > x, using=["A"]))
    axioms = {name: (axiom.given, axiom.claim) for name, axiom in AXIOMS.items()}
    assert Library(axioms, [], store.VOCABULARY, texts.get)["A"].claim == (G_T <= T * L**2 / lam,)
    smaller = store.VOCABULARY | {"G_T": Folded("G_T", G_T.args[1] / 1000)}
    weaker = axioms | {"M.width": ((), [w <= beta * u])}
    for changed in (
        Library(axioms, [], smaller, texts.get),
        Library(weaker, [], store.VOCABULARY, texts.get),
    ):
        for name in texts:
            with pytest.raises(CheckFailed, match="is stale"):
                changed[name]


def test_each_check_names_the_tool_that_did_the_work(shown):
    prove("A", "", chain((x + 1) ** 2, "==", x**2 + 2 * x + 1))
    prove("B", "", x**2 + 1 > x, using=["A"])
    prove("C", "", k * log(3) > k)
    enclose("D", "", chain(Named("h", Rational(1, 2)), "<", 1))
    enclose("E", "", chain(pi, "<", 4))
    assert [body.partition("By ")[2] for *_, body in shown] == [
        "SymPy.",
        "z3, from [[A]].",
        "z3 and interval arithmetic.",
        "SymPy.",
        "interval arithmetic.",
    ]


def test_a_theorem_shows_a_run_that_meets_its_hypotheses(shown):
    way = {"via": summed(gap <= 1), "using": ["M.bounded"]}
    prove("A.theorem", "", R_T <= T, [LINIMED_2, ASSUMPTION_1, NO_NEGATIVE_MEAN], **way)
    assert "A run meets these hypotheses: LinIMED-2" in shown[-1][2]
    prove("B.theorem", "", R_T <= T, [SCALED_UCB, ASSUMPTION_1, alpha >= 1], **way)
    assert "No run was found" in shown[-1][2]
    greedy = [Rule("greedy", est >= est_best), ASSUMPTION_1]
    prove("B", "", R_T <= T, greedy, run=LinUCB(alpha=1e-12), **way)
    refused("does not meet", prove, R_T <= T, greedy, run=LinUCB(), **way)


def test_a_rule_holds_in_every_round_but_only_where_it_is_given():
    rule = Rule("cheap", gap <= k)
    proof = prove("A", "", R_T <= k * T, rule, via=summed(gap <= k))
    refused("unproved", prove, R_T <= k * T, using=[proof])
    refused("held fixed", prove, R_T <= w * T, using=[cite(proof, {k: w})])
    refused("cannot refute|whole model", refute, Rule("plain", gap + 1 > gap / 2), at={gap: 1})


@pytest.mark.parametrize(
    "module, name",
    [
        ("model", "AXIOMS"),
        ("symbols", "gap"),
        ("terms", "Constant"),
        ("statements", "STORED"),
        ("typeset", "tex"),
        ("rounds", "POLICIES"),
    ],
)
def test_modules_open_under_their_short_names(module, name):
    assert hasattr(importlib.import_module(f"proofkit.{module}"), name)


def test_a_number_next_to_a_whole_one_is_not_rounded_by_floating_point():
    up = prove("A", "", Named("c", ceiling(exp(k))) >= 2)
    refused("too near", prove, chain(1, "<", 0), using=[cite(up, {k: exp(-300)})])
    refused("too near", refute, up.claim, at={k: exp(-300)})
    three = log(8) / log(2)
    refused("too near", enclose, chain(floor(Named("x", three - exp(-1000))), "==", 3))
    enclose("B", "", chain(floor(Named("x", three)), "==", 3))
    enclose("C", "", chain(ceiling(Named("x", pi)), "==", 4))


def test_a_premise_about_one_round_gives_no_value_to_the_others():
    refused("have a value", prove, Implies(t > 3, Total(1 / ((t - 2) * (t - 3))) <= 0), T >= 4)
    share = Expected(Total(gap) / Named("G", Total(gap)))
    refused("have a value", prove, Implies(Total(gap) > 0, share <= 1))
    prove("A", "", Implies(x > 0, Total(gap / x) <= Total(gap) / x + 1))


def test_block_matrices_must_be_cut_alike():
    A, B = sp.MatrixSymbol("A", i, i), sp.MatrixSymbol("B", i, i)
    refused("shape", prove_matrices, sp.BlockMatrix([[A, B]]), sp.BlockMatrix([[A], [B]]))


def test_a_name_may_not_look_like_a_symbol():
    refused("called k", prove, chain(k, "<", Named("k", 2 * k)))


@pytest.mark.parametrize(
    "given, way",
    [
        (
            [Rule("never covered", ~B_t), ASSUMPTION_1, d >= 2],
            {"via": summed(Indicator(~B_t) >= 1), "using": ["L1.misses"]},
        ),
        (
            [Rule("always wide", 2 * u >= 1), ASSUMPTION_1, L <= 1, lam >= 1]
            + [*chain(d, "==", 2), *chain(T, "==", 1000)],
            {
                "via": [summed(log(1 + u) >= log(Rational(3, 2))), G_T <= 2 * log(501)],
                "using": ["EP.lemma", G_T],
            },
        ),
        ([Rule("late", t >= k), k >= 2, ASSUMPTION_1, T <= 2], {"via": summed(t >= k)}),
    ],
)
def test_a_rule_that_one_round_can_obey_but_no_run_is_refused(given, way):
    refused("never met", prove, R_T <= 0, given, **way)


def test_an_implication_whose_premise_is_never_met_says_so(shown):
    way = {"using": ["M.ucb", "LA.errors"]}
    prove("A", "", Implies(gap > 3 * sqrt(w), R_T <= 0), [LINUCB, B_t], **way)
    prove("B", "", Implies(gap > 1, 4 * w > 1), [LINUCB, B_t], **way)
    assert ["premise may never be met" in words for _, words, _ in shown] == [True, False]


@pytest.mark.parametrize(
    "claim, given",
    [
        (R_T <= order(1, 2 * k), [Rule("tuned", k >= t)]),
        (R_T <= order(1, 2 * k), [Rule("tuned", k >= T + gap)]),
        (R_T <= order(1, 2 * k), [Rule("tuned", k >= beta)]),
        (R_T <= order(1, 2 * k), [Rule("tuned", k >= beta + gap)]),
        (R_T <= order(1, 2 * k), [Rule("tuned", k >= top_eigenvalue)]),
        (Implies(k >= T, R_T <= order(1, k)), []),
    ],
)
def test_a_rule_or_a_premise_cannot_put_the_horizon_into_a_constant(claim, given):
    refused("hide T", prove, claim, [ASSUMPTION_1, *given])


@pytest.mark.parametrize("size", [gap, 1 / (1 + gap), arm_norm, mean_best])
def test_a_constant_may_bound_a_quantity_of_the_problem(size):
    assert prove("A", "", Implies(size <= k, size <= order(1, 2 * k)))
    assert prove("B", "", size <= order(1, 2 * k), size <= k)


@pytest.mark.parametrize("size", [t, beta, w, top_eigenvalue, gap * t, gap * T, gap * d])
def test_a_constant_may_not_bound_a_quantity_that_grows_with_the_run(size):
    refused("hide T", prove, Implies(size <= k, size <= order(1, 2 * k)))
    refused("hide T", prove, size <= order(1, 2 * k), size <= k)


def test_a_constant_cannot_reach_the_horizon_through_a_gap():
    refused("hide T", prove, T <= order(1, 2 * k), [k * gap >= 1, gap * T <= 1])


@pytest.mark.parametrize("width", [w, beta * u])
def test_a_rule_may_mention_the_horizon_beside_a_constant(width):
    capped = Rule("capped", est_gap**2 / width - alpha**2 * log(width) <= log(T))
    way = {"via": summed(gap <= 1), "using": ["M.bounded"]}
    assert prove("A", "", R_T <= order(T, 1 + alpha), [ASSUMPTION_1, capped], **way)


@pytest.mark.parametrize(
    "claim, given",
    [
        (top_eigenvalue <= lam + T, Rule("short arms", arm_norm <= 1)),
        (est_top - mean_best <= sqrt(w_top), [B_t, LINIMED_2, ASSUMPTION_1]),
        (est_gap**2 <= w * log(C) + w, LINIMED_3),
        (w_top <= beta * L**2 / lam, ASSUMPTION_1),
        (mean_best <= L * S, ASSUMPTION_1),
        (gap <= 2 * L * S, ASSUMPTION_1),
        (theta_size**2 >= lam * theta_norm**2, ()),
        (w >= beta * arm_norm**2 / top_eigenvalue, ()),
    ],
)
def test_what_is_true_of_every_run_is_not_called_false(claim, given):
    refused("not shown to be false", prove, claim, given)


def test_under_a_rule_only_the_first_round_refutes():
    rule = Rule("near", est_gap**2 <= 3 * w)
    refute("A", "", est_gap**2 <= 2 * w, rule)
    later = search.find([rule, est_gap**2 > 2 * w], {t: 2})
    with pytest.raises(CheckFailed, match="needs t = 1"):
        store.library.refute([est_gap**2 <= 2 * w], [rule], later)


def test_a_readers_notebook_can_cite_lemma_8_with_its_own_copy_of_the_last_term():
    last_band = Named(r"q_{\max}", 2 * L * s * sqrt(beta_T) / (sqrt(lam) * Gamma))
    capped = Folded("H(%s)", 2 * sqrt(E) * s * sqrt(T) * log(1 + last_band), Gamma)
    bound = 4 * T * Gamma + peeled(1) + 9 * peeled(log(T)) / 2 + capped
    given = [LINIMED_2, ASSUMPTION_1, RADIUS_AT_LEAST_1, T >= 3]
    assert prove("A", "", F_3 <= bound, given, using=["L8.total"])
