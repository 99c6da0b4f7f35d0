"""Generated sparse tables, for tests and benchmarks."""

import numpy as np
from scipy import sparse


def documents(count, words, length=40, numbers=0, categories=()):
    """TF-IDF rows of words drawn by Zipf's law, and a noisy score that depends on them.

    Beside the words stand so many standardised numbers, and 0/1 columns for categories with so
    many values each.
    """
    random = np.random.default_rng(count + words)
    rows = np.repeat(np.arange(count), 1 + random.poisson(length * random.gamma(3, 1 / 3, count)))
    topic = random.normal(size=count)
    ranks = (10 * (1 + words / 10) ** random.random(len(rows)) - 10).astype(np.int32)
    # A fifth of the words lean to the document's topic: the odd ones if it is positive.
    leaning = ranks - ranks % 2 + (topic[rows] > 0)
    ranks = np.where(random.random(len(rows)) < 0.4 * np.tanh(abs(topic[rows])), leaning, ranks)
    cells = rows.astype(np.int32), ranks.clip(0, words - 1).astype(np.int32)
    X = sparse.csr_array((np.ones(len(rows)), cells), shape=(count, words))
    X.data *= 1 + np.log((1 + count) / (1 + np.bincount(X.indices, minlength=words)))[X.indices]
    X.data /= np.repeat(np.sqrt(X.power(2).sum(axis=1)), np.diff(X.indptr))
    dense = random.normal(size=(count, numbers))
    blocks = [X, sparse.csr_array(dense)]
    for values in categories:
        codes = ((1 + values) ** random.random(count) - 1).astype(int)
        blocks.append(sparse.eye_array(values, format="csr")[codes])
        topic += 0.2 * random.normal(size=values)[codes]
    score = topic + 0.2 * dense.sum(axis=1) + random.normal(0, 0.2, count)
    return sparse.hstack(blocks, format="csr"), score


def libsvm_text(X, labels):
    """The rows of a CSR matrix in LIBSVM's format, with every digit."""
    pairs = [f"{i + 1}:{x!r}" for i, x in zip(X.indices.tolist(), X.data.tolist(), strict=True)]
    spans = zip(labels.tolist(), X.indptr[:-1], X.indptr[1:], strict=True)
    return "".join(f"{label} {' '.join(pairs[start:end])}\n" for label, start, end in spans)
