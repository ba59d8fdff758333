"""A linear support vector machine whose answers are checked in exact arithmetic. Floats propose, fractions decide."""

from verify.svm.certificates import Overlap, Separation, SoftBounds
from verify.svm.certify import separate
from verify.svm.estimator import SVM, NotFittedError, NotSeparableError
from verify.svm.optimum import HardOptimum, SoftOptimum, exact_hard_margin, exact_soft_margin

__all__ = [
    "SVM",
    "HardOptimum",
    "NotFittedError",
    "NotSeparableError",
    "Overlap",
    "Separation",
    "SoftBounds",
    "SoftOptimum",
    "exact_hard_margin",
    "exact_soft_margin",
    "separate",
]
