"""Ways to reduce a goal to others. Each takes the goal and a prover for the new goals, and may find nothing."""

from verify.prove.strategies.cases import by_cases
from verify.prove.strategies.extremes import by_extreme_value
from verify.prove.strategies.induction import by_induction
from verify.prove.strategies.matrices import by_injectivity
from verify.prove.strategies.small_step import by_small_step
from verify.prove.strategies.termwise import term_by_term
from verify.prove.strategies.witnesses import by_witness

FOR_EXISTENCE = (by_extreme_value, by_witness)
FOR_ANY_GOAL = (by_injectivity, term_by_term, by_cases, by_induction, by_small_step)
