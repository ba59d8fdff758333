"""One way to make each theorem of the library false. A new theorem needs a line here.

A counterexample is written out where the search finds none, or takes long.
"""

import re
from dataclasses import dataclass

SIGNS = re.compile(r"[-+<> ]")
FLAT = "n = 1, f = fun y in Real^1: 0, G = fun y in Real^1: [0]"


@dataclass(frozen=True)
class Drop:
    """Leaves out an assumption, or one side of an `and` in it."""

    assumption: str
    counterexample: str = ""
    definition = None

    def applied_to(self, statement):
        premises, show, conclusion = statement.partition(" show ")
        assert premises.count(self.assumption) == 1
        return premises.replace(self.assumption, "true") + show + conclusion


@dataclass(frozen=True)
class Flip:
    """Changes a sign or turns an inequality round: in the statement, or in a `definition` that it uses."""

    old: str
    new: str
    counterexample: str = ""
    definition: str | None = None

    def applied_to(self, text):
        assert text.count(self.old) == 1
        assert SIGNS.sub("", self.old) == SIGNS.sub("", self.new)
        return text.replace(self.old, self.new)


def on_the_line(**functions):
    return ", ".join(f"{name} = fun s in Real^1: {body}" for name, body in functions.items())


PARABOLA = on_the_line(f="s[1]^2/2", G="s") + ", L = 1"
CUP, CAP = on_the_line(f="s[1]^2/2"), on_the_line(f="-s[1]^2/2")
NOTHING, OVERSHOOT = on_the_line(h="0"), "L = 1, a = 3, T = 1, x = [[1], [-2]]"
LINE, ONE_ROUND = "S = {s in Real^1 | true}", "T = 1, x = [[1], [-1]], g = [[2]], u = [0]"
ONE_STATE = "n = 1, k = 1, r = [[0]], P = [[[1]]]"
KKT_POINT = "x = [[1], [-1]], t = [1, -1], w = [1], b = 0, alpha = [1/2, 1/2]"
SOFT_KKT_POINT = "x = [[1], [-1]], t = [1, -1], C = 1/4, w = [1/2], b = 0, xi = [1/2, 1/2], alpha = [1/4, 1/4]"
ONE_EXAMPLE = "X = [[1]], y = [1], lambda = 1"
LINEAR_KERNEL = "K = fun u, v in Real^1: dot(u, v)"
LINEAR_FEATURES = f"phi = fun u in Real^1: u, {LINEAR_KERNEL}"
TWO_POINTS = "x = [[1], [-1]], t = [1, -1]"
INDEFINITE = "K = fun u, v in Real^2: u[1]*v[1] - u[2]*v[2], x = [[1, 0], [-1, 0], [1, 2]], t = [1, -1, 1]"


def constant_kernels(more="", **values):
    """No evaluation covers samples of every size, so a proof shows that 1 is a kernel and that -1 is none."""
    given = ", ".join(f"{name} = fun u, v in Real^1: {value}" for name, value in values.items())
    return f"""{given}{more} proof
        have kernel(fun u, v in Real^1: 1)
        have not kernel(fun u, v in Real^1: -1) proof
          suppose wrong: kernel(fun u, v in Real^1: -1)
          contradiction by wrong(1, [[0]])
        qed
      qed"""


DAMAGES = {
    # inequalities
    "cauchy_schwarz_squared": Flip("<=", ">="),
    "cauchy_schwarz": Flip("<=", ">="),
    "triangle_inequality": Flip("norm(u) + norm(v)", "norm(u) - norm(v)"),
    "triangle_inequality_for_distances": Flip("<=", ">="),
    "jensen": Drop("convex_function(f)"),
    # convexity
    "convex_above_tangent": Drop("convex_function(f)", CAP + ", x = [0], y = [1]"),
    "convex_iff_above_tangents": Flip("f(y) >=", "f(y) <=", CUP),
    "convex_iff_monotone_gradient": Flip("y - x) >= 0", "y - x) <= 0", CUP),
    "minimiser_is_stationary": Drop("forall y in Real^n: f(z) <= f(y)"),
    "stationary_is_minimiser": Drop("convex_function(f)", CAP + ", z = [0], y = [1]"),
    "strongly_convex_above_parabola": Drop("strongly_convex(f, mu)"),
    "strongly_convex_iff_convex_remainder": Flip("f(x) - mu", "f(x) + mu", CAP + ", mu = 1"),
    "strongly_monotone_gradient": Drop("strongly_convex(f, mu)"),
    "quadratic_growth": Drop("forall y in Real^n: f(z) <= f(y)", CUP + ", mu = 1, z = [1], x = [0]"),
    "polyak_lojasiewicz": Drop("strongly_convex(f, mu)"),
    "descent_lemma": Flip("+ L/2", "- L/2", CUP + ", L = 1, x = [0], y = [1]"),
    "gradient_step_decreases": Drop("a*L <= 1", CUP + ", L = 1, a = 3, x = [1]"),
    "gradient_bounds_excess": Drop("forall y in Real^n: least <= f(y)", CUP + ", L = 1, least = 1, x = [0]"),
    "smooth_convex_interpolation": Drop("convex_function(f)", CAP + ", L = 1, x = [0], y = [1]"),
    "cocoercive_gradient": Drop("convex_function(f)", CAP + ", L = 1, x = [0], y = [1]"),
    "smooth_from_cocoercive": Drop("L > 0", CUP + ", L = -1"),
    "smooth_from_parabola": Drop("convex_function(f)", CAP + ", L = 1/2"),
    # backpropagation
    "softmax_is_distribution": Flip("[i] > 0", "[i] < 0"),
    "softmax_shift": Flip("softmax(z + c", "softmax(-z + c", "n = 2, z = [0, 1], c = 0"),
    "log_sum_exp_gradient": Flip("= softmax(z)", "= -softmax(z)"),
    "softmax_jacobian": Flip("- p*p^T", "+ p*p^T"),
    "log_sum_exp_convex": Flip("psd(hessian", "psd(-hessian", "n = 2, z = [0, 0]"),
    "cross_entropy_gradient": Drop("sum(y[i] for i in 1..n) = 1"),
    "chain_rule": Drop("differentiable(loss)"),
    "linear_layer_backward": Flip("= W^T*delta", "= -W^T*delta"),
    "activation_backward": Drop("differentiable(s)"),
    "two_layer_backward": Flip(
        "softmax(V*h) - y", "softmax(V*h) + y", "k = 1, n = 1, m = 1, U = [[0]], V = [[1]], x = [1], y = [1]"
    ),
    "batch_backward": Flip("H - H", "H + H"),
    # projection
    "nearest_end_of_segment": Flip("dot(x - p, z - p)", "dot(-x + p, z - p)"),
    "projection_angle": Drop("convex(S)"),
    "projection_from_angle": Flip("z - p) <= 0", "z - p) >= 0"),
    "projection_nonexpansive": Drop("convex(S)"),
    "projection_unique": Drop("convex(S)"),
    # hulls
    "point_in_hull": Flip("x[i] in", "-x[i] in"),
    "hull_convex": Flip("t*u + (1 - t)*v", "t*u - (1 - t)*v", definition="convex"),
    "hull_on_positive_side": Drop("forall i in 1..k: dot(w, x[i]) + b > 0"),
    "separable_hulls_disjoint": Drop("separable(x, y)"),
    "closest_pair_exists": Flip("<= dist(u, v)", "<= -dist(u, v)", "x = [[0]], y = [[1]]", definition="closest_pair"),
    "nearer_to_own_side": Drop("convex(S)"),
    "bisector_identity": Flip("dot(q, q) - dot(p, p)", "dot(q, q) + dot(p, p)"),
    "disjoint_hulls_separable": Drop("disjoint(hull(x), hull(y))", "x = [[0]], y = [[0]], p = [0], q = [0]"),
    "separable_iff_hulls_disjoint": Flip("separable(x, y)", "separable(x, -y)"),
    # lagrange
    "short_step": Drop("eps > 0", on_the_line(f="s[1]^2") + ", x = [0], R = 1, eps = 0"),
    "rises_along": Drop("dot(grad(f(x), x), d) > 0"),
    "gradient_zero_at_maximum": Drop("forall z in Real^n: f(z) <= f(x)"),
    "lagrangian_gradients": Flip("+ lambda*grad(g(x), x)", "- lambda*grad(g(x), x)"),
    "rises_on_level_set": Drop("dot(c, d) = 0"),
    "lagrange_multiplier_exists": Drop("grad(g(x), x) != 0", on_the_line(f="s[1]", g="s[1]^2") + ", x = [0]"),
    "rises_in_region": Drop("dot(grad(f(x), x), d) > 0"),
    "kkt_necessary": Drop("g(x) = 0 implies grad(g(x), x) != 0"),
    "concave_below_tangent": Drop("concave(f)"),
    "kkt_sufficient": Drop("lambda >= 0", "n = 1, f = fun u in Real^1: u[1], g = fun u in Real^1: u[1], lambda = -1"),
    # svm.margin
    "distance_to_hyperplane": Drop("w != 0"),
    "margin_scale_invariant": Flip("s > 0", "s < 0"),
    "feasible_not_zero": Drop("both_classes(t)"),
    "max_margin_iff_min_norm": Drop("both_classes(t)"),
    "hull_in_half_space": Flip("dot(w, z) + b", "dot(w, z) - b"),
    "margin_at_most_half_distance": Drop("w != 0"),
    "margin_half_hull_distance": Drop("disjoint(hull(x), hull(y))", "x = [[-1], [1]], y = [[0]], p = [0], q = [0]"),
    # svm.duality
    "svm_stationarity": Flip("w = sum", "w = -sum"),
    "svm_dual_objective": Drop("sum(alpha[i]*t[i] for i in 1..k) = 0"),
    "svm_weak_duality": Drop("dual_feasible(alpha, t)"),
    "svm_kkt_no_gap": Flip("= dual(", "= -dual(", KKT_POINT),
    "svm_kkt_sufficient": Drop("svm_kkt(w, b, alpha, x, t)"),
    "support_vector_on_margin": Drop("alpha[s] > 0"),
    "svm_bias_formula": Flip("t[s] - sum", "t[s] + sum", KKT_POINT + ", s = 1"),
    "svm_weight_unique": Drop("norm(u)^2/2 <= norm(w)^2/2"),
    "closest_weights_exist": Drop("both_classes(t)"),
    "svm_strong_duality": Drop(
        "exists v in Real^n, c in Real: forall i in 1..k: t[i]*(dot(v, x[i]) + c) > 0", "x = [[0], [0]], t = [1, -1]"
    ),
    # svm.soft_margin
    "slack_is_hinge_loss": Drop("C > 0", "k = 1, n = 1, C = -1, xi = [1]"),
    "soft_margin_stationarity": Flip("- mu[i]", "+ mu[i]"),
    "soft_margin_dual_objective": Drop("grad(L, xi) = 0"),
    "soft_margin_weak_duality": Drop("forall i in 1..k: alpha[i] <= C"),
    "soft_margin_kkt_no_gap": Flip("= dual(", "= -dual(", SOFT_KKT_POINT),
    "soft_margin_kkt_sufficient": Flip("+ C*sum(eta", "- C*sum(eta", SOFT_KKT_POINT),
    "soft_margin_no_duality_gap": Drop("soft_kkt(w, b, xi, alpha, C, x, t)"),
    # inverses
    "push_through": Flip("V*U + c", "V*U - c"),
    "woodbury": Flip("inv(C) + V", "inv(C) - V"),
    "sherman_morrison": Flip("inv(A) - inv(A)", "inv(A) + inv(A)", "A = [[1]], u = [1], v = [1]"),
    "singular_update": Drop("1 + v^T*inv(A)*u = 0"),
    "block_elimination": Flip(
        "a - B*y", "a + B*y", "A = [[1]], B = [[1]], C = [[0]], D = [[1]], x = [0], a = [1], y = [1], b = [1]"
    ),
    "block_product": Flip("A*P + B*R", "A*P - B*R"),
    "block_inverse": Flip("Q = -inv(A)", "Q = inv(A)", "A = [[1]], B = [[1]], C = [[0]], D = [[1]]"),
    "schur_completes_the_square": Flip("x + inv(A)", "x - inv(A)"),
    "schur_test": Flip("D - B^T", "D + B^T", "A = [[1]], B = [[1]], D = [[0]]"),
    # ridge
    "ridge_gradient": Flip("- X^T*y", "+ X^T*y"),
    "ridge_excess": Drop("(X^T*X + lambda*eye(n))*w = X^T*y"),
    "normal_equations": Drop("lambda >= 0", "X = [[0]], y = [0], lambda = -1, w = [0]"),
    "ridge_matrix_definite": Drop("lambda > 0"),
    "ridge_beats_the_rest": Flip("norm(v - w)", "norm(v + w)", ONE_EXAMPLE + ", v = [1/2]"),
    "ridge_closed_form": Flip("{ridge", "{-ridge", ONE_EXAMPLE),
    "ridge_dual_form": Flip("X*X^T + lambda", "X*X^T - lambda"),
    "ridge_residual": Flip("y - X*ridge", "y + X*ridge"),
    "least_squares_hat_projects": Drop("invertible(X^T*X)"),
    "hat_complement": Flip("eye(k) - hat", "eye(k) + hat"),
    "hat_between_zero_and_one": Flip("psd(hat", "psd(-hat"),
    "leverage_range": Flip("0 <= hat", "0 >= hat"),
    "degrees_of_freedom": Flip("n - lambda", "n + lambda"),
    "leave_one_out": Flip("1 - hat", "1 + hat", ONE_EXAMPLE + ", i = 1, v = [0]"),
    "ridge_shrinks": Flip("lambda < mu", "lambda > mu", ONE_EXAMPLE + ", mu = 0, w = [1/2], v = [1]"),
    "ridge_norm_bound": Flip("<= norm(y)", ">= norm(y)"),
    "ridge_shrinks_each_direction": Drop("X^T*X*q = d*q", ONE_EXAMPLE + ", d = 0, q = [1], w = [1]"),
    # kernels
    "features_give_semidefinite_gram": Drop("feature_map(phi, K)"),
    "features_give_kernel": Drop("feature_map(phi, K)", constant_kernels(", phi = fun u in Real^1: u", K=-1)),
    "sample_has_features": Drop("psd(gram(K, x))", "K = fun u, v in Real^1: -1, x = [[0]]"),
    "kernel_cauchy_schwarz": Flip("<= K", "<= -K", constant_kernels(", u = [0], v = [0]", K=1)),
    "kernel_sum": Flip("K(u, v) + L", "-K(u, v) - L", constant_kernels(K=1, L=0)),
    "kernel_multiple": Drop("c >= 0", constant_kernels(", c = -1", K=1)),
    "kernel_product": Flip("K(u, v)*L", "-K(u, v)*L", constant_kernels(K=1, L=1)),
    "kernel_rescaled": Flip("f(u)*K", "-f(u)*K", constant_kernels(", f = fun u in Real^1: 1", K=1)),
    "polynomial_kernel": Drop(
        "c >= 0",
        """n = 1, c = -1, d = 1 proof
          suppose wrong: kernel(fun u, v in Real^1: dot(u, v) - 1)
          contradiction by wrong(1, [[0]])
        qed""",
    ),
    "orthogonal_split": Flip("+ norm(w", "- norm(w", "z = [[0]], w = [1]"),
    "span_does_as_well": Flip("< norm(w)", "> norm(w)", "z = [[0]], w = [1]"),
    "representer_theorem": Drop(
        "forall r, s in Real: 0 <= r < s implies penalty(r) < penalty(s)",
        "z = [[0]], loss = fun p in Real^1: 0, penalty = fun r in Real: 0, w = [1]",
    ),
    "representer_in_kernel_values": Drop("feature_map(phi, K)"),
    # svm.kernel
    "kernel_trick": Drop("forall i, j in 1..k: K(x[i], x[j]) = dot(z[i], z[j])"),
    "kernel_svm_weak_duality": Drop(
        "dual_feasible(alpha, t)", LINEAR_FEATURES + ", x = [[0]], t = [1], w = [0], b = 1, alpha = [1]"
    ),
    "decision_by_kernel_values": Drop("feature_map(phi, K)"),
    "kernel_kkt_iff_svm_kkt": Drop(
        "w = sum(alpha[i]*t[i]*z[i] for i in 1..k)",
        f"{LINEAR_KERNEL}, {TWO_POINTS}, alpha = [1/2, 1/2], b = 0, z = x, w = [0]",
    ),
    "kernel_svm_bias": Flip(
        "t[s] - sum", "t[s] + sum", f"{LINEAR_KERNEL}, {TWO_POINTS}, alpha = [1/2, 1/2], b = 0, s = 1"
    ),
    "separable_has_kkt_point": Drop(
        "exists v in Real^m, c in Real: forall i in 1..k: t[i]*(dot(v, z[i]) + c) > 0", "z = [[0], [0]], t = [1, -1]"
    ),
    "kernel_svm_strong_duality": Drop(
        "exists v in Real^m, c in Real: forall i in 1..k: t[i]*(dot(v, phi(x[i])) + c) > 0",
        LINEAR_FEATURES + ", x = [[0], [0]], t = [1, -1]",
    ),
    "gram_weak_duality": Drop("psd(gram(K, x))", INDEFINITE + ", c = [1/2, -1/2, 0], b = 0, alpha = [0, 1, 1]"),
    "gram_no_gap": Drop("kernel_kkt(alpha, b, K, x, t)"),
    "kernel_kkt_maximises_dual": Drop(
        "psd(gram(K, x))", INDEFINITE + ", alpha = [1/2, 1/2, 0], b = 0, beta = [0, 1, 1]"
    ),
    "gram_strong_duality": Drop(
        "kernel_feasible(c, d, K, x, t)", LINEAR_KERNEL + ", x = [[0], [0]], t = [1, -1], c = [0, 0], d = 0"
    ),
    "definite_gram_separates": Drop("pd(gram(K, x))", LINEAR_KERNEL + ", x = [[0]], t = [1]"),
    # logistic
    "sigmoid_range": Flip("< 1", "> 1"),
    "sigmoid_increasing": Drop("u < v"),
    "sigmoid_onto": Drop("0 < p < 1"),
    "sigmoid_symmetry": Flip("1 - sigmoid", "1 + sigmoid"),
    "sigmoid_threshold": Flip("z > 0", "z < 0"),
    "correct_iff_positive_margin": Drop("dot(w, x) + b != 0"),
    "bias_as_extra_coordinate": Flip("dot(w, x) + b", "dot(w, x) - b"),
    "sigmoid_derivative": Flip("1 - sigmoid", "1 + sigmoid"),
    "logistic_loss_gradient": Flip("y[i] - h[i]", "y[i] + h[i]", "x = [[1]], y = [0], theta = [0]"),
    # perceptron
    "perceptron_mistake_bound": Drop("forall i in 1..k: y[i]*dot(w[i - 1], x[i]) <= 0"),
    # descent
    "sufficient_decrease": Drop("a*L <= 1", PARABOLA + ", a = 2, x = [1]"),
    "descent_step_gains_distance": Drop(
        "above_tangents(f, G)", on_the_line(f="-s[1]^2/2", G="-s") + ", L = 0, a = 1, x = [0], z = [1]"
    ),
    "descent_rate_convex": Drop("a*L <= 1", PARABOLA + ", a = 3, k = 1, x = [[1], [-2]], z = [0]"),
    "descent_rate_geometric": Drop("a*L <= 1", PARABOLA + ", a = 3, mu = 0, least = 0, k = 1, x = [[1], [-2]]"),
    # rates
    "proximal_step_gains": Drop("a*L <= 1", CUP + ", " + NOTHING + ", L = 1, a = 3, x = [1], p = [-2], z = [0]"),
    "proximal_rate": Drop("a*L <= 1", f"{CUP}, {NOTHING}, {OVERSHOOT}, z = [0]"),
    "gradient_rate": Drop("a*L <= 1", f"{CUP}, {OVERSHOOT}, z = [0]"),
    "gradient_step_contracts": Drop("a*L <= 1", CUP + ", L = 1, mu = 1, a = 3, x = [1], z = [0]"),
    "gradient_rate_strongly_convex": Drop("a*L <= 1", f"{CUP}, {OVERSHOOT}, mu = 0, z = [0]"),
    "gradient_rate_nonconvex": Drop("a*L <= 1", f"{CUP}, {OVERSHOOT}, least = 0"),
    "accelerated_step_gains": Drop(
        "(t + 1)*y = (t - 1)*x + 2*v", CUP + ", L = 1, t = 1, x = [0], v = [0], y = [1], z = [0]"
    ),
    "accelerated_rate": Drop(
        "forall t in 1..T: x[t] = y[t] - gradient(f, y[t])/L",
        CUP + ", L = 1, T = 1, x = [[0], [1]], v = [[0], [0]], y = [[0]], z = [0]",
    ),
    # online
    "online_step_gains": Drop("projection(p, x - a*g, S)", f"{LINE}, x = [0], g = [0], p = [1], u = [0], a = 1"),
    "online_descent_regret": Drop("forall t in 1..T: norm(g[t]) <= G", f"{LINE}, {ONE_ROUND}, a = 1, G = 0"),
    "online_descent_tuned": Drop("forall t in 1..T: norm(g[t]) <= G", f"{LINE}, {ONE_ROUND}, D = 1, G = 1"),
    "online_to_batch": Drop("convex_function(f)", CAP + ", T = 2, x = [[1], [-1]], u = [1], R = 0"),
    "exp_below_quadratic": Drop("s >= 0"),
    "hedge_step": Drop("forall i in 1..N: 0 <= loss[i] <= 1", "w = [1, 1], loss = [0, 10], a = 1"),
    "hedge_regret": Drop(
        "forall t in 1..T, i in 1..N: 0 <= loss[t][i] <= 1",
        "T = 1, w = [[1, 1], [1, exp(-10)]], loss = [[0, 10]], a = 1, j = 1",
    ),
    "hedge_tuned": Flip(
        "<= sqrt", ">= sqrt", "T = 1, w = [[1, 1], [1, 1]], loss = [[0, 0]], a = sqrt(2*log(2)), j = 1"
    ),
    # conjugates
    "fenchel_young": Flip("<=", ">=", CUP + ", x = [1], y = [0]"),
    "conjugate_is_convex": Flip(") <= t*conj", ") >= t*conj", CUP + ", y = [1], z = [-1], t = 1/2"),
    "conjugate_of_squared_norm": Drop("mu > 0", "y = [1], mu = -1"),
    "dual_of_largest_entry": Flip("= norm(y, 1)", "= -norm(y, 1)", "y = [1]"),
    "soft_thresholding": Flip("abs(v) - lambda", "abs(v) + lambda", "v = 1, lambda = 1"),
    "proximal_subgradient": Flip("f(z) >=", "f(z) <=", CUP + ", v = [0], p = [0], z = [1]"),
    "proximal_step_does_not_expand": Flip("<=", ">=", CUP + ", u = [2], v = [0], p = [1], q = [0]"),
    # bellman
    "maximum_does_not_expand": Flip("<=", ">="),
    "averaging_does_not_expand": Drop("stochastic(P)"),
    "bellman_monotone": Drop("gamma >= 0"),
    "bellman_contracts": Drop("forall a in 1..k: stochastic(P[a])"),
    "error_from_residual": Drop("backup(r, P, gamma, W) = W"),
    "optimal_value_unique": Drop("0 <= gamma < 1", ONE_STATE + ", gamma = 1, V = [0], W = [1]"),
    "value_iteration_rate": Drop(
        "backup(r, P, gamma, W) = W", ONE_STATE + ", gamma = 0, T = 1, V = [[1], [0]], W = [1]"
    ),
    # expectation
    "variance_from_moments": Flip("E(X^2) - E", "E(X^2) + E"),
    "mean_minimises_square": Flip("Var(X) + (", "Var(X) - ("),
    "variance_of_sum": Drop("independent(X, Y)"),
    "mean_cauchy_schwarz": Flip("<=", ">="),
    "variance_of_mean": Drop("iid(X)"),
    "sample_variance_unbiased": Flip("(k - 1)", "(k + 1)"),
    "total_variance": Flip("+ Var(E", "- Var(E"),
    "conditional_mean_predicts_best": Flip("<=", ">="),
    "bias_variance": Drop("E(noise) = 0"),
    # concentration
    "markov": Drop("t > 0"),
    "chebyshev": Drop("t > 0"),
    "chernoff": Flip("exp(-s*t)", "-exp(-s*t)"),
    "weak_law": Drop("iid(X)"),
    "coin_exponential_moment": Flip("+ s^2/8", "- s^2/8"),
    "hoeffding_lemma": Drop("0 <= X <= 1"),
    "hoeffding_lemma_on_interval": Flip("+ s^2", "- s^2"),
    "sum_exponential_moment": Flip("+ k*s^2", "- k*s^2"),
    "hoeffding": Drop("t > 0"),
    # sgd
    "sgd_step_gains": Drop("E(norm(g)^2) <= B^2", f"{FLAT}, a = 1, B = 0"),
    "sgd_rate": Flip("+ a*B^2", "- a*B^2", f"{FLAT}, a = 1, B = 1, T = 1"),
    "sgd_tuned": Flip("<= D*B", ">= D*B", f"{FLAT}, D = 1, B = 1, T = 1"),
    "sgd_step_contracts": Drop("E(norm(g)^2) <= B^2", "n = 1, G = fun y in Real^1: [0], a = 1, mu = 0, B = 0"),
    "sgd_step_descends": Flip("+ L*a^2", "- L*a^2", f"{FLAT}, a = 1, L = 1, s = 1"),
    "minibatch_noise": Drop("independent(g)", "n = 1, k = 2, d = [0], s = 1"),
    # gaussians
    "normal_affine_image": Drop("pd(A*S*A^T)"),
    "normal_quadratic_form": Drop("pd(S)"),
    "likeliest_mean": Flip("<=", ">=", "k = 1, x = [0], mu = 1, v = 1"),
    "likeliest_variance": Drop("s > 0"),
    "normal_prior_times_likelihood": Flip("w*m + v*y", "w*m - v*y"),
    "normal_posterior_mean": Flip("w*m + v*Y", "w*m - v*Y"),
    "normal_conditional_mean": Drop("concat(X, Y) ~ Normal(0, S)"),
    "normal_divergence": Drop("pd(W)"),
    "normal_divergence_not_negative": Flip(">= 0", "<= 0"),
    "encoder_divergence": Flip("- 1 -", "+ 1 -"),
    # diffusion
    "forward_step_keeps_noise": Drop("0 <= a <= 1"),
    "forward_steps_merge": Drop("0 < a < 1"),
    "forward_score": Drop("0 < c < 1"),
    "forward_posterior": Drop("0 < a < 1"),
    "denoising_divergence": Flip("target - guess", "target + guess"),
    # entropy
    "gibbs_inequality": Flip(">= 0", "<= 0"),
    "divergence_separates": Drop("KL(p, q) = 0"),
    "cross_entropy_above_entropy": Flip(">= entropy", "<= entropy"),
    "entropy_range": Flip("<= log(k)", ">= log(k)"),
    "entropy_chain_rule": Flip("+ E(", "- E("),
    "divergence_chain_rule": Flip("+ E(", "- E("),
    "information_from_entropies": Flip("- E(", "+ E("),
    "conditioning_lowers_entropy": Flip("<= entropy", ">= entropy"),
    "data_processing": Drop("forall x in 1..n, y in 1..m, z in 1..k: p(z | x, y) = p(z | y)"),
    # elbo
    "evidence_by_importance_weights": Flip("= p(x)", "= -p(x)"),
    "elbo_gap": Flip("+ KL", "- KL"),
    "elbo_below_evidence": Flip("<= log", ">= log"),
    "elbo_tight": Drop("forall z in Real^m: q(z | x) = p(z | x)"),
    "elbo_as_reconstruction": Drop("beta >= 1"),
    "em_step_gains": Flip("- log(p(x; theta))", "+ log(p(x; theta))"),
    "em_monotone": Drop("Q(phi) >= Q(theta)"),
    # policy_gradient
    "log_derivative_trick": Flip("= pi(", "= -pi("),
    "score_has_mean_zero": Flip("log(pi", "log(-pi"),
    "policy_gradient": Flip("= E(", "= -E("),
    "baseline_adds_no_bias": Flip("= E(", "= -E("),
    "off_policy_gradient": Flip("= E(", "= -E("),
    "entropy_bonus_gradient": Flip("= -E(", "= E("),
}
