from tests.support import check_text


def test_an_instance_whose_conditions_are_known_gives_a_witness():
    source = """define convex(S subset Real^n) =
      forall u, v in S, t in Real: 0 <= t <= 1 implies t*u + (1 - t)*v in S
    theorem t given A, B subset Real^n assume convex(A) and convex(B)
      show convex({z in Real^n | exists a in A, b in B: z = a + b})"""
    assert check_text(source, timeout=10)["t"].verdict == "proved"
