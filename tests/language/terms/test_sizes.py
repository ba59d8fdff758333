from verify.language.files.modules import Loader
from verify.language.tree import sizes


def test_what_the_solver_is_told_about_sizes_grows_linearly_with_the_steps(monkeypatch):
    told = []
    translate = sizes._Linear._translate
    monkeypatch.setattr(sizes._Linear, "_translate", lambda self, fact: told.append(fact) or translate(self, fact))

    def count(steps):
        told.clear()
        header = "theorem t given k in Nat, x in Real^n, y in Real^m assume m = k + 1 and n - 1 = k show true"
        haves = " ".join(f"have dot(x, y) <= {bound}" for bound in range(steps))
        assert not Loader().load_text(f"{header} proof {haves} qed").errors
        return len(told)

    assert 0 < count(20) <= 10 * count(2)


def test_sizes_may_be_equal_by_a_fact_about_real_numbers():
    text = "theorem t given a in Real, x in Real^n, y in Real^m assume m = a assume a = n show dot(x, y) = dot(y, x)"
    assert not Loader().load_text(text).errors
