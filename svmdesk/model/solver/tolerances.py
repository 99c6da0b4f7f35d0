"""Every threshold at which the solver treats two numbers as equal, or an answer as good enough.

Scores and residuals are in units in which the targets span about −1 to 1; `solve` sees to that.
Constants that only trade one kind of work for another stay with the code that they tune.
"""

from svmdesk.model.arrays import EPSILON

# What a certified answer promises.
GAP = 1e-9  # |primal − dual| over |primal|
TOTAL = 1e-12  # |Σβ − total| over Σ|β|
MODEL_DRIFT = 1e-6  # between a proved score and that of the kernel model, which is kept in doubles

# Rounding.
ROW_ROUNDING = 8 * EPSILON  # of w·x + b, over the size of its terms
KERNEL_ROUNDING = 4 * EPSILON  # of Σ βK, over the size of its terms
INHERITED_ROUNDING = 1e-11  # the most that is allowed for the rounding of a column far from 0
PRECISE_GAIN = 2.0**-22  # the rounding of double-double scores over that of doubles
PRECISE_RESIDUAL = 2e-12  # the residual that double-double scores aim for
SPARSE_RESIDUAL = 1e-11  # the residual that conjugate gradients aim for; it counts in the gap
HARMLESS_NOISE = 1e-10  # in a score: too little to disturb the gap
HOPELESS_NOISE = 1e-4  # in a score: Σ βK is then of no use in doubles
OBJECTIVE_NOISE = 1e-9  # a cautious estimate, about a hundred times the true error
LEEWAY = 4e-11  # allowed in a residual where f is nearly constant; it counts in the gap
UNPOLISHED_GAP = 1e-12  # a larger gap calls for iterative refinement
UNPOLISHED_SCORE = 1e-7  # so does more rounding than this in the scores of w = Σβx
UNPOLISHED_DUAL = 1e-15  # and more than this share of the objective in its squared rounding
UNDERFLOW = 1e-290  # below this, the terms of the gap may lose digits
ZERO_WEIGHT = 1e-24  # of the largest term of w·x: what refinement leaves of a weight of 0

# Which variables lie on the margin, and which at a bound.
ON_MARGIN = 1e-9  # the residual of a start's margin points
SETTLED = 1e-7  # the residual of the free variables at which Newton's method hands over
TIED = 1e-12  # a relative difference that is taken for a tie
NEAR_BOUND = 1e-7  # of the largest β: Newton's method may leave this much of a bound unreached
AT_BOUND = 1e-10  # of the largest β: rounding may leave this much
CLEAR_OF_BOUND = 1e-6  # of the largest β: rounding cannot move one by so much
LEVEL_SLOPE = 1e-9  # of the narrowest bounds: a slope of the primal in b that is taken for 0
IDLE_GAIN = 1e-11  # of Σ|β|: a round that adds less to the dual has gained nothing
LEAST_NORM = 1e-14  # the relative error to which the β of least norm keeps w and the total
NEGLIGIBLE_SCORE = 1e-9  # a change of β that moves no score by more is immaterial

# Rank.
DEPENDENT = 1e-11  # the share of a vector's length that lies outside the others' span
SPANNED = 1e-13  # the same for each entry of a row, or for a squared length in a kernel's space
TOUCHING = 64 * EPSILON  # the distance at which two convex hulls meet
HULL_WEIGHT = 1e-14  # a point with less weight is left out of the proof that they do
LEAST_RIDGE = 64 * EPSILON  # of the diagonal of a kernel matrix
NORMAL_RIDGE = 1e-13  # of the diagonal of normal equations, for collinear columns
