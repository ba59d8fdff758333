"""What the layout of a chain shows, where its steps rest on things that the scan does not know."""

import pytest

from tests.scan.test_leads import scan

THERE_AND_BACK = r"$$R = a + \gamma \|u_t - v\|^2 w \le b + ◊ \le c + \gamma \|u_t - v\|^2 w$$"


def evidence(text):
    return [lead.evidence for lead in scan(text).leads if lead.status == "suspect"]


@pytest.mark.parametrize(
    "middle",
    [
        r"\gamma \|u_t - z\|^2 w",
        r"\gamma \|u_s - v\|^2 w",
        r"\gamma \|u_{t+1} - v\|^2 w",
        r"\gamma \|u - v\|^2 w",
        r"\gamma \|u_t + v\|^2 w",
        r"\gamma \|u_t - v\| w",
    ],
)
def test_a_passage_that_changes_and_changes_back_is_a_suspect(middle):
    assert len(evidence(THERE_AND_BACK.replace("◊", middle))) == 1


@pytest.mark.parametrize("middle", [r"\gamma \|u_t - v\|^2 w", r"\gamma (\|u_t - v\|^2 w)", r"D^2 w"])
def test_a_passage_that_is_copied_or_rewritten_is_none(middle):
    assert evidence(THERE_AND_BACK.replace("◊", middle)) == []


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (r"$$R \le a + b \ge c + b \le d + b$$", ["turn"]),
        (r"$$R \le a + b = k + b \ge c + b$$", ["turn"]),
        (r"$$R \le a + b \le c + b$$", []),
        (r"$$a + b \le c + d \to e + f \ge g + h$$", []),
        (r"$$R \le a + b^2 + 1 \ge a + 1$$", []),
    ],
)
def test_an_inequality_against_the_rest_of_its_chain_is_a_suspect_unless_it_is_true(text, found):
    assert evidence(text) == found


def test_a_lost_minus_is_not_taken_for_a_symmetry():
    assert evidence(r"$$c = \sum_i \log \frac{a_i}{b_i} = \sum_i \log \frac{b_i}{a_i}$$") == ["sign"]


def test_a_sine_for_a_cosine_is_a_suspect():
    note = r"$$q = \frac{d}{dx} (a \sin(2 x + b)) = 2 a ◊(2 x + b)$$"
    assert [evidence(note.replace("◊", each)) for each in (r"\cos", r"\sin")] == [[], ["function"]]
