"""The generators of the examples."""

from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest

from svmdesk.data.samples import GENERATORS, MAX_SIZE, MIN_SIZE, Sample


def points(sample):
    return np.array([row[:2] for row in GENERATORS[sample.generator].rows(sample)])


@pytest.mark.parametrize("name", GENERATORS)
def test_a_generator_gives_the_examples_file_and_samples_of_any_size(name):
    usual = Sample.usual(name)
    assert usual.text == files("svmdesk.resources").joinpath(f"examples/{name}.csv").read_text(
        "utf-8"
    )
    for size in (MIN_SIZE, 7, 151, MAX_SIZE):
        for noise in (0, GENERATORS[name].most_noise):
            assert len(points(Sample(name, noise, size, seed=size))) == size
    assert replace(usual, seed=1).text != usual.text
    assert replace(usual, seed=1).unseen == usual.unseen


@pytest.mark.parametrize("name", ["two_classes", "overlapping", "moons", "spiral", "sine", "line"])
def test_the_noise_is_a_standard_deviation(name):
    noisy, clean = (points(Sample(name, noise, MAX_SIZE))[:, 1] for noise in (0.5, 0))
    assert np.std(noisy - clean) == pytest.approx(0.5, rel=0.07)
