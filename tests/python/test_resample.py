import myriad
import numpy as np
import pytest

SCHEMES = ["systematic", "stratified", "multinomial"]


def counts_of(weights, count, scheme="systematic", seed=1):
    return np.bincount(myriad.resample(weights, count, scheme, seed=seed), minlength=len(weights))


@pytest.mark.parametrize("size", [1, 100, 1025, 300_000])
@pytest.mark.parametrize("spread", [0, 1, 30])
def test_systematic_draws_lie_between_numpys_first_and_last_offsets(size, spread):
    weights = np.random.default_rng(size).lognormal(0, spread, size)
    count = 2 * size + 1
    ends, slack = np.cumsum(weights) / weights.sum() * count, count * 2.0**-28
    drawn = myriad.resample(weights, count, seed=spread)
    assert (drawn.dtype, drawn.shape) == (np.int64, (count,))
    assert np.all(np.searchsorted(ends, np.arange(count) - slack) <= drawn)
    assert np.all(drawn <= np.searchsorted(ends, np.arange(count) + 1 + slack))
    assert np.abs(np.bincount(drawn, minlength=size) - weights / weights.sum() * count).max() <= 1 + slack


def test_multinomial_counts_pass_a_chi_squared_test():
    weights = np.random.default_rng(1).uniform(0.2, 1, 3000)
    expected = weights / weights.sum() * 300_000
    statistic = ((counts_of(weights, 300_000, "multinomial") - expected) ** 2 / expected).sum()
    assert abs(statistic - 2999) < 5 * np.sqrt(2 * 2999)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_single_draw_follows_the_weights_over_seeds(scheme):
    weights = np.arange(1.0, 11)
    counts = sum(counts_of(weights, 1, scheme, seed) for seed in range(5500))
    assert ((counts - 100 * weights) ** 2 / (100 * weights)).sum() < 45  # Chi-squared with 9 degrees, p = 1e-6.


def test_stratified_draws_are_independent_within_their_strata():
    halves = myriad.resample(np.ones(20_000), 10_000, "stratified", seed=1) - 2 * np.arange(10_000)
    assert set(halves) == {0, 1}
    assert abs(np.mean(halves[1:] == halves[:-1]) - 0.5) < 5 * 0.005


@pytest.mark.parametrize("scale", [5e-324, 1e-300, 1, 4e307])
def test_the_scale_does_not_count(scale):
    assert counts_of(np.tile([1.0, 0, 4, 3], 700) * scale, 5600).tolist() == [1, 0, 4, 3] * 700


@pytest.mark.parametrize("scheme", SCHEMES)
def test_one_weight_may_outweigh_all_others(scheme):
    weights = np.full(5000, 1e-300)
    weights[3333] = 1e300
    assert set(myriad.resample(weights, scheme=scheme)) == {3333}


def test_a_seed_repeats_the_draws_and_none_does_not():
    weights = np.ones(5000)
    once = myriad.resample(weights, scheme="multinomial", seed=7)
    assert np.array_equal(once, myriad.resample(weights, scheme="multinomial", seed=7, threads=1))
    assert not np.array_equal(*(myriad.resample(weights, scheme="multinomial") for _ in range(2)))


def test_any_vector_of_numbers_will_do():
    unaligned = np.frombuffer(b"\0" + np.array([1.0, 0, 3]).tobytes(), offset=1)
    for weights in [1, 0, 3], np.float32([1, 0, 3]), np.array([3.0, 0, 1])[::-1], np.array([1, 0, 3], ">f8"), unaligned:
        assert myriad.resample(weights, 4).tolist() == [0, 2, 2, 2]
    assert myriad.resample([1], 0).shape == (0,)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"weights": [1, -0.5]}, r"weights\[1\] is -0.5"),
        ({"weights": [np.nan, 1]}, r"weights\[0\] is nan"),
        ({"weights": np.r_[np.ones(2000), np.inf]}, r"weights\[2000\] is inf"),
        ({"weights": np.zeros(3000)}, "every weight is 0"),
        ({"weights": np.zeros(0)}, "weights has 0"),
        ({"weights": np.ones((2, 2))}, r"shape \(2, 2\)"),
        ({"weights": "abc"}, "give real numbers"),
        ({"count": -1}, "count is -1"),
        ({"count": 2**40}, "0 to 268435456"),
        ({"count": 2.5}, "give integers"),
        ({"scheme": "residual"}, "systematic, stratified, multinomial"),
        ({"seed": -1}, "seed is -1"),
        ({"threads": 5000}, "threads is 5000"),
    ],
)
def test_refusals_name_the_cause(arguments, message):
    with pytest.raises((myriad.InputError, TypeError), match=message):
        myriad.resample(**{"weights": [1, 2], **arguments})
