"""Cases by seed and number, so that any one of a long run can be made again."""

from tests.language.reading.cases import write_case
from tests.language.reading.choices import Choices
from tests.language.reading.comparison import examine
from tests.language.reading.shrinking import shrink


def case_of(seed, number):
    return write_case(Choices(f"{seed}/{number}"))


def report(seed, number):
    """A small document that fails as this case does, and how."""
    choices = Choices(f"{seed}/{number}")
    status = examine(write_case(choices)).status
    case = shrink(choices, lambda candidate: examine(candidate).status == status)
    return f"{case.text}\n{examine(case).detail}"
