"""The ends of a scene's sliders, in full screen and on the lesson's web page."""

COST = 1e-3, 1e3  # in regression, multiples of the default
EPSILON = 0.01, 30.0  # multiples of the default
NU = 0.001, 0.5
GAMMA_FACTOR = 300  # γ runs from its default ÷ this to its default × this
