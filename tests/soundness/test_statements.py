"""Near misses in what a claim says: each is false or undefined."""

import pytest

from tests.soundness.twins import check_twins, is_proved
from verify.language.files.modules import Loader

RANGES = {
    "a count of an empty range": "given a, b in Int «assume a <= b¦» show sum(1 for i in a..b) = b - a + 1",
    "a delta out of range": "given u in Real^n, j in «1..n¦Nat» show sum(u[i]^0 for i in 1..n if i = j) = 1",
    "a forall over nothing": "given k in Nat, x in Real assume forall i in «0¦1»..k: x > 0 show x > 0",
    "an exists over nothing": "given k in Nat show exists i in «0¦1»..k: true",
    "a positive sum of nothing": "given k in Nat show sum(exp(i) for i in «0¦1»..k) > 0",
    "a maximum of nothing": "given k in Nat show max(i for i in «0¦1»..k) = max(i for i in «0¦1»..k)",
    "a maximum with all filtered out": "given u in Real^n show 0*max(u[i] for i, j in 1..n if i «=¦!=» j) = 0",
    "an inner maximum of nothing": "given u in Real^n show 0*max(max(u[j] for j in 1..i «¦- 1») for i in 1..n) = 0",
    "a last term of nothing": """given f : Real -> Real, k in «Nat¦Int»
        show sum(f(i) for i in 1..k + 1) = sum(f(i) for i in 1..k) + f(k + 1)""",
    "one term's sign for all": """given u in Real^n assume «forall¦exists» i in 1..n: u[i] >= 0
        show dot(u, ones(n)) >= 0""",
    "a factor that has the index": """given u in Real^n, i in 1..n
        show sum(u[i]*u[«j¦i»] for «j¦i» in 1..n) = u[i]*dot(u, ones(n))""",
    "a size that may be 0": "«¦given n in Nat» given u in Real^n show dot(ones(n), ones(n)) > 0",
    "an index past the end": "given u in Real^n show u[n «¦+ 1»] - u[n «¦+ 1»] = 0",
    "a family's first index": "given w[«0¦1»..k] in Real^n show w[0] = w[0]",
}
NUMBERS = {
    "a gap between reals": "given a in «Int¦Real» assume a > 0 show a >= 1",
    "an integer witness": "show exists a in «Real¦Int»: 2*a = 1",
    "a real in a range": "given x in «Int¦Real» assume 1 <= x <= 2 show x in 1..2",
    "a real in a set of integers": "given x in «Int¦Real» assume x > 0 show x in {m in Int | m > 0}",
    "a forall over integers at a real": """given f : Real -> Real assume forall m in «Real¦Int»: f(m) = 0
        show f(1/2) = 0""",
    "a Nat that goes below 0": "given k in Nat show k «+¦-» 1 in Nat",
    "a real exponent of a negative base": "given e in «Int¦Real» show (-2)^e != 0",
    "a real argument for an integer exponent": """define raised(a in Real, k in {1, 2}) = a^k
        theorem claim given t in «Int¦Real» assume t = 1 show raised(«2¦-2», t) > 0""",
    "a function of an integer exponent": "let g = fun m in Int: (-2)^m show g(1) «<¦>» 0",
    "a negative power of 0": "given k in «Nat¦Int» show 0*0^k = 0",
    "0 to the 0": "given k in Nat «assume k > 0¦» show 0^k = 0",
}
SETS_AND_FUNCTIONS = {
    "a member of an empty set": "given S subset Real «given a in S¦» assume forall z in S: z > z^2 + 1 show false",
    "vectors that agree in part": """given f : Real^n -> Real, u, v in Real^n
        assume forall i in «1¦2»..n: u[i] = v[i] show f(u) = f(v)""",
    "a set that sees other entries": """given S subset Real^n, u, v in Real^n
        assume u = v assume u in S show «v in S¦not v in S»""",
    "vectors that differ only out of range": """given u in Real^n
        show exists v in Real^n: v = u «¦and exists f : Real^n -> Real: f(u) != f(v)»""",
    "a function with one value": "given f : Real -> Real, x, y in Real «assume x = y¦» show f(x) = f(y)",
    "inclusion one way": "given S, T subset Real, x in «S¦T» assume S subset T show x in «T¦S»",
    "quantifiers exchanged": """given f : Real -> Real
        assume «exists y in Real: forall x in Real¦forall x in Real: exists y in Real»: f(x) <= y
        show exists y in Real: forall x in Real: f(x) <= y""",
    "a captured argument": """define above(x in Real) = exists y in Real: y > x «¦and y < x»
        theorem claim given y in Real show above(y)""",
    "a captured let": "given u in Real^n, i in 1..n let a = u[i] show sum(a for i in 1..n) = «n*a¦dot(u, ones(n))»",
    "matrices that commute": "given A, B in Real^(n, n) show «trace¦»(A*B) = «trace¦»(B*A)",
    "a singular matrix": "given A in Real^(n, n), x in Real^n «assume invertible(A)¦» show inv(A)*(A*x) = x",
}
NEEDS = {
    "a quotient that cancels": "given x in Real «assume x != 0¦» show 1/x - 1/x = 0",
    "an assumption that comes too late": "given x in Real «assume x > 0¦» let y = 1/x assume x > 0 show true",
    "the right of an and": "given x in Real show not («x != 0 and 1/x = 0¦1/x = 0 and x != 0»)",
    "the right of an or": "given x in Real show x «=¦!=» 0 or 0/x = 0",
    "the wrong branch of an if": "given x in Real show (if x «!=¦=» 0 then 0/x else 0) = 0",
    "a side of an iff": "given x in Real show x != 0 «implies¦iff» x/x = 1",
    "a function that is not applied": "let f = fun x in Real: 1/(«1 + ¦»x^2) show true",
    "a premise of a definition": "define one(k in 1..3) = 1 theorem claim show one(«3¦4») = 1",
    "an argument that is not used": "define one(x in Real) = 1 theorem claim show one(1/«1¦0») = 1",
    "a size under ones": "given a[1..k] in Nat show ones(a[«1¦0»]) = ones(a[«1¦0»])",
    "a size under eye": "given a[1..k] in Nat show 0*trace(eye(a[«1¦0»])) = 0",
    "a size in a binder": "given a[1..k] in Nat show forall v in Real^(a[«1¦0»]): true",
    "the set of a subset binder": "show forall T subset {z in Real | z/«2¦z» > 0}: true",
    "the set of a subset parameter": """define small(T subset {z in Real | z/«2¦z» > 0}) = true
        theorem claim show small({1})""",
}
GRADIENTS = {
    "abs at 0": "given x in Real assume x «>¦>=» 0 show grad(abs(x), x) = 1",
    "max at its corner": "given x in Real assume x «>¦>=» 0 show grad(max(x, 0), x) = 1",
    "an if on its boundary": "given x in Real assume x «>¦>=» 0 show grad(if x >= 0 then x else 0, x) = 1",
    "an if at one point": "given x in Real assume x «!=¦=» 0 show grad(if x = 0 then 1 else 0, x) = 0",
    "a filter that moves": "given x in Real assume x = «3¦1» show grad(sum(1 for i in 1..1 if i <= x), x) = 0",
    "a norm at 0": "given w in Real^n show 0*grad(norm(w)«^2¦», w) = 0",
    "a root at the edge": "given x in Real assume x «>¦>=» 0 show 0*grad(sqrt(x), x) = 0",
    "an edge that cancels": "given x in Real assume x «>¦>=» 0 show grad(sqrt(x) - sqrt(x), x) = 0",
    "an edge under a let": "given x in Real assume x «>¦>=» 0 let r = sqrt(x) show grad(r - r, x) = 0",
    "an edge of a premise": """define same(y in {z in Real | z >= 0}) = y
        theorem claim given x in Real assume x «>¦>=» 0 show grad(same(x), x) = 1""",
    "a let held fixed": "given x in Real let y = x show grad(x*y, x) = «2*y¦y»",
    "an assumption followed": "given x, y in Real assume y = x show grad(x*y, x) = «x¦2*x»",
    "a value put in first": "given x in Real assume x = 3 show grad(x^2, x) = «6¦0»",
    "an argument put in first": """define slope(v, w in Real^n) = grad(dot(v, w), w)
        theorem claim given w in Real^n show slope(w, w) = «w¦2*w»""",
    "an instance put in first": """theorem linear given v, w in Real^n show grad(dot(v, w), w) = v
        theorem claim given w in Real^n show grad(dot(w, w), w) = «2*w¦w»
        proof have grad(dot(w, w), w) = «2*w¦w» by linear(w, w) qed""",
    "a moved let that no longer follows": """given x in Real let z = 2*x
        show «grad(grad(z^2, z), x) = 4¦grad(grad(z^2, x), z) = 0»""",
    "a bound index for the member's": "given u in Real^n, i in 1..n show grad(sum(u[i] for i in 1..n), u[i]) = «1¦n»",
    "an unknown function": """given f : Real -> Real, x in Real assume «differentiable¦continuous»(f)
        show 0*grad(f(x), x) = 0""",
    "a second derivative": """given f : Real -> Real, x in Real assume differentiable(f)
        show 0*«¦grad(»grad(f(x), x)«¦, x)» = 0""",
    "a kink called smooth": "show «continuous¦differentiable»(fun x in Real: abs(x))",
    "a jump called continuous": "given y in Real show continuous(fun x in Real: if «y¦x» > 0 then 1 else 0)",
}
TWINS = RANGES | NUMBERS | SETS_AND_FUNCTIONS | NEEDS | GRADIENTS


@pytest.mark.parametrize("name", TWINS)
def test_a_near_miss_is_not_proved(name):
    check_twins(TWINS[name])


def test_a_let_that_only_a_function_of_notes_uses_keeps_its_need():
    notes = """<!-- verify: given x in Real {} let z = 1/x define g(t in Real) = grad(z^2, z) + t -->
<!-- verify: check -->
$$g(0) = g(0)$$"""
    [defined], [undefined] = [Loader().load_text(notes.format(line), "a.md").claims for line in ("assume x > 0", "")]
    assert is_proved(defined) and not is_proved(undefined)
