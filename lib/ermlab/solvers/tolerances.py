"""Every tolerance and limit of ``fit``, with its unit and its reason.

So that rescaling a loss only rescales the answer, margins are measured in
the loss's *width*, slopes in its *steepness*, and values in its *height*,
their product. For the hinge loss all three are 1.
"""

# Floating point -----------------------------------------------------------

# Relative. A few roundings of a float, whose last digit is worth 2e-16.
ROUNDING = 1e-15
# Relative. What rounding comes to in a long sum, such as a mean loss.
SUM_ROUNDING = 1e-14
# In the data's units. Features are squared, and so are their reciprocals.
SMALLEST_FEATURE, LARGEST_FEATURE = 1e-100, 1e100
# Absolute. A number that is divided by must leave room below 1e308.
UNDERFLOW = 1e-250

# The status ---------------------------------------------------------------

# Relative to the objective's size. A smaller duality gap proves "optimal".
OPTIMAL_GAP = 1e-9
# Relative to that size plus a height. How far two ways of computing the
# objective, or the objective and a bound, may disagree.
AGREEMENT = 1e-8
# The same for a kernel machine, as a Gram matrix squares the features.
KERNEL_AGREEMENT = 1e-6

# Linear algebra -----------------------------------------------------------

# Floats that fit the processor's cache, and rows that it transposes well.
CACHED_FLOATS, TRANSPOSED_ROWS = 50_000, 512
# Columns. From here a matrix is stored by rows, so a few are quick to read.
LONG_ROW = 256
# Rows in a block. With fewer, a product of matrices runs below full speed.
FEWEST_ROWS = 256
# A squared Cholesky pivot over its diagonal entry, or a ratio of
# eigenvalues. Above it, a Gram matrix keeps ten digits of the data.
WELL_CONDITIONED = 1e-6
# The same unit. Below it, a Cholesky factor has under three right digits.
SINGULAR = 1e-13
# A ratio of singular values. Below it, columns differ only by rounding.
DEPENDENT = 4e-15
# Relative to the largest margin. Rows that agree this well count as tied.
TIED = 1e-12
# Relative to the diagonal, to which it is added if a Hessian is singular.
# Newton's is the least that keeps rounding from causing long steps. The
# interior-point method's must stay below the ratio of its curvatures.
NEWTON_DAMPING, INTERIOR_DAMPING = 1e-20, 1e-32
# Absolute. It stands in for a diagonal entry of zero.
EMPTY_DIAGONAL = 1e-10
# A share of the rows. If fewer add to a Hessian, or to a product, it is
# quicker to pick them out.
FEW_CURVED, SPARSE_PRODUCT = 0.25, 0.25
# Columns. With fewer, a system with an equation for each row saves nothing.
WOODBURY_COLUMNS = 64
# A row's curvature over the regularizer's. That system loses as many digits.
STIFFEST = 1e10

# Gram matrices ------------------------------------------------------------

# Points. Up to here, factoring the Gram matrix is quick, and more exact.
SMALL_GRAM = 100
# The next four are relative to √(k(x, x) k(x', x')). This is the rounding
# in one value of a kernel.
GRAM_ROUNDING = 2.3e-16
# A smaller pivot is mostly rounding error.
LEAST_PIVOT = 1e-14
# A landmark with a smaller pivot would need huge coefficients.
LANDMARK_PIVOT = 1e-6
# A larger asymmetry or negative eigenvalue is not from rounding.
NOT_A_KERNEL = 1e-8

# Newton's method, L-BFGS and their line search ----------------------------

# Steps. Most fits take under 15; a loss with straight stretches takes more.
NEWTON_STEPS = 500
# Relative to its terms. A sum that cancels this well is zero.
CANCELLED = 1e-13
# In steepnesses. Slopes that fade to zero never cancel: ignore them here.
FADED = 1e-17
# In heights. A step that gains less is not worth taking.
NEGLIGIBLE_GAIN = 1e-11
# In theta's units. A longer step could overflow the loss.
LONGEST_STEP = 1e30
# In theta's units. Past it, a long theta excuses no more of the gradient.
LONGEST_THETA = 1e10
# Relative to the slope at the start. A line search stops in this range:
# most of the fall is had, and the objective has hardly begun to rise.
FLAT = (-0.05, 0.01)
# The same for L-BFGS, whose steps are too cheap to deserve a finer search.
ROUGHLY_FLAT = (-0.3, 0.3)
# In full steps. Doubling speeds up a loss that decays like exp(-z).
LONGEST_STRIDE, SHORTEST_STRIDE = 4.0, 1e-60
# In full steps. If the first step goes further, the curvature has dropped
# by as much, and L-BFGS takes a new Hessian.
STALE = 1.5
# Multiplications in a Hessian, and columns. Below either, Newton's method
# is as quick as L-BFGS.
COSTLY_HESSIAN, MANY_COLUMNS = 2e7, 16
# Steps remembered. More cost time and hardly help.
LBFGS_MEMORY = 20
# A rough Hessian takes one row in so many or, with a kernel, at most so many
# landmarks. More would cost as much as the steps that they save.
ROUGH_ROWS, LANDMARKS = 8, 128
# (Is the Hessian rough?, steps.) A rough one will do for an easy problem.
# A hard one gets the whole Hessian next, and then Newton's method.
LBFGS_ROUNDS = ((True, 18), (False, 40))
# The same with a kernel. The last rounds are nearly Newton's method.
KERNEL_ROUNDS = ((True, 24), (True, 24), *[(False, 4)] * 10)
# Newton steps in the landmarks' span, and a decrement, in heights, at which
# they end. They only find a start, with about the right curvature.
LANDMARK_STEPS, LANDMARK_DECREMENT = 10, 1e-4
# Relative to the objective's size. L-BFGS and the proximal method stop at
# this duality gap, for a linear model and with a kernel.
LARGE_GAP, KERNEL_GAP = 1e-11, 1e-9

# The proximal method ------------------------------------------------------

# Newton steps, in all rounds together. Most fits take 20 to 60.
PROXIMAL_STEPS = 300
# In steepnesses per width, and a factor per round.
FIRST_SIGMA, SIGMA_GROWTH = 6.0, 4.0
# A round ends when the gradient's part of the gap is this share of the rest.
INNER_SHARE = 1.0

# The interior-point method ------------------------------------------------

# Steps. Most fits take 10 to 40.
INTERIOR_STEPS = 200
# The share of the way to the boundary that a step goes.
TO_BOUNDARY = 0.999
# The first share of the hinge's steep side. Most margins end on the other.
LEAST_SHARE = 0.2
# Relative to the objective: the gap at which to stop.
INTERIOR_GAP = 1e-12
# In heights: the same, for an objective near zero. A tiny lam makes
# the objective tiny too, and then w depends on those digits.
LEAST_GAP, LEAST_PENALIZED_GAP = 1e-14, 1e-22
# In steepnesses. With a gradient this small, the gap can be believed.
BALANCED = 1e-9
# Steps that the gradient gets to catch up, once the gap is small.
SPARE_STEPS = 10
# In widths for a slack, absolute for a share. It is the square root of
# INTERIOR_GAP, so of a slack and its share at most one is larger.
AT_KINK = 1e-6

# Existence, ties and the radius -------------------------------------------

# In heights. With a Newton decrement below it, only the margins that
# escape along a ray are still moving.
SETTLED = 1e-10
# In steepnesses, times a probability. An escaping margin's slope is then
# within about SETTLED of its limit; one this far from it is not escaping.
SHORT_OF_LIMIT = 1e-8
# HiGHS's tolerance for the ray's constraints: the least that it accepts.
LP_FEASIBILITY = 1e-10
# Margins of the model returned when there is no minimizer: if there is one
# class (exp(-25) is 1e-11), and at most, if the fall has no bound.
ONE_CLASS_MARGIN, UNBOUNDED_MARGIN = 25.0, 100.0
# In widths, and in steepnesses. If a nudge either way changes a margin's
# slope by this much, far more than its error, the loss holds it in place.
TIE_NUDGE, HELD = 1e-4, 1e-6
# In heights over squared widths: the values of lam tried to break a tie.
TIE_LAMS = tuple(10.0**-power for power in range(2, 21, 2))
# Relative. How near the root search brings the norm of w to the radius.
ON_SPHERE = 1e-13

# A reader's loss ----------------------------------------------------------

# Margins are sampled at sinh(k * GRID_STEP), for |k| up to GRID_POINTS:
# 0.01 apart near zero, and 1% apart out to 600,000.
GRID_STEP, GRID_POINTS = 0.01, 1400
# Absolute. Larger values and slopes could overflow in a product.
HUGE = 1e150
# Grid points dropped before a formula fails, where it is already poor.
GUARD_POINTS = 3
# Relative to the margin. Over so short a step, a fourth difference of the
# loss is rounding error and nothing else.
NOISE_STEP = 1e-5
# Relative to the loss plus a height. A noisier formula is not trusted.
TOO_NOISY = 1e-7
# The same unit. How far the formula may be from its tangent at the fitted
# margins, where it was not trusted.
FORMULA_AGREEMENT = 1e-6
# A margin. Farther out, a wrong derivative is put down to overflow.
FAR = 30.0
# Relative to the slope. Smaller differences between slopes are not real.
SAME_SLOPE = 1e-9
# Relative to the slope plus a steepness. A chord may be off by this much at
# a seam between two formulas: PyTorch's softplus jumps by 2e-9 at 20.
SEAM = 1e-7
# In widths. A slope that nears its limit over a shorter stretch reaches it.
SHORTEST_TAIL = 0.25
# Relative, and a share of the grid: how well and how often a second
# derivative must match differences, which blur it beside a join.
SAME_CURVATURE, MOSTLY = 1e-3, 0.9
# Relative to the margin: the step for a difference of derivatives.
DIFFERENCE_STEP = 1e-6
# In least steps: those of a second difference of values. The first gives
# the curvature to about 1e-7, and the second to about 1e-3.
LONGER_STEPS = (3000, 30)
# The last step is this share of the band, so as not to blur its edges, but
# at least this share of the least step, so as not to drown in noise.
OF_BAND, OF_LEAST_STEP = 1e-3, 1 / 8
# Relative to its terms: the rounding in a piecewise-linear formula.
FORMULA_ROUNDING = 4e-15
# A factor. A feature of the loss this much larger than the noise is real.
ABOVE_NOISE = 100
# Kinks. The interior-point method keeps arrays of n for each, so a loss
# with more is smoothed instead.
MOST_KINKS = 64
# Steps that Newton's method gets before the loss is smoothed.
STEPS_BEFORE_SMOOTHING = 60
# Relative to the margin: the ever narrower bands that it is averaged over.
BANDS = tuple(10.0**-power for power in range(1, 9))
