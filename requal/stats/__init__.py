"""Pure statistics: counts in, estimates and intervals out.

Its modules import only `scipy`, which loads `scipy.special` on first use: a run with nothing to measure is spared that.
"""
