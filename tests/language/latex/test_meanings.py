"""Formulas that could be read in another way get the verdict of the reading that their author means, or none.

A row is `comments ;; let: formula ;; assume: formula ;; formula  ->  outcome`. The outcome is a verdict, or words of
the error.
"""

# ruff: noqa: E501  (each row of a table is one case)

import pytest

from tests.language.latex.test_terms import table
from tests.support import check_text

VERDICTS = ("proved", "refuted", "undefined", "unknown", "vacuous")

RANGES = r"""
given A in Real^(n, n) ;; assume: A_{ij} = 0 \text{ for } j = 1, \dots, i, \ i = 1, \dots, n ;; A_{11} = 0  ->  depends on `i`
given A in Real^(n, n) ;; assume: A_{ij} = 0 \text{ for } i = 1, \dots, n, \ j = 1, \dots, i ;; A_{1n} = 0  ->  refuted
given x in Real^n ;; assume: x_i \le x_j \quad \forall 1 \le i < j \le n ;; x_1 \le x_n  ->  proved
given x in Real^n ;; x_i \le x_j \quad \forall 1 \le i < j \le n  ->  refuted
given A in Real^(n, n), c in Real, j in 1..n ;; \sum_{i \ne j} |A_{ij}| \le c  ->  as an index too
given A in Real^(n, n), c in Real, i, j in 1..n ;; \sum_{i \ne j} |A_{ij}| \le c  ->  as an index too
given A in Real^(n, n), c in Real, j in 1..n ;; \sum_{i < j} A_{ij} \le c  ->  as an index too
given f : Real -> Real, x, y in Real ;; f(tx + (1-t)y) \le t f(x) + (1-t) f(y) \quad \forall 0 \le t \le 1  ->  refuted
t(1-t) = 0 \quad \forall t \in [0, 1]  ->  refuted
t(1-t) \le \frac14 \quad \forall t \in [0, 1]  ->  proved
t^2 = 7 \quad \text{for all } 0 < t < 1  ->  refuted
k(1-k) = 0, \quad \forall\, 1 \ge k \ge 0  ->  refuted
s t \le 1 \quad \forall 0 \le s, t \le 1  ->  proved
s t (1 - s) = 0 \quad \forall 0 \le s, t \le 1  ->  refuted
given n in Nat ;; t^2 \ge t \quad \forall 0 \le t \le n  ->  unknown
given x in Real^n ;; k^2 \ge k \quad \forall 1 \le k \le n  ->  proved
given x in Real^n ;; x_t^2 \ge 0 \quad \forall 1 \le t \le n  ->  proved
given x in Real^n ;; x_i^2 \ge 0 \quad \forall i \in [1, n]  ->  proved
given f : Real -> Real ;; assume: f(t) \ge 0 \quad \forall 0 \le t \le 1 ;; f(0.5) \ge 0  ->  proved
\epsilon^2 > 0 \quad \forall \epsilon > 0  ->  proved
\max_{0 \le x \le 1} x(1-x) = 0  ->  refuted
given x in Real ;; \max_{0 \le x \le 1} x(1-x) = 0  ->  refuted
\min_{-1 < t < 1} t = 0  ->  undefined
\max_{t \in \{0, 1\}} t(1-t) = 0  ->  proved
given x in Real^n ;; x_i = x_1, \quad i = n, \dots, 1  ->  refuted
given x in Real^n ;; x_i = x_1, \quad i = n, n-1, \dots, 2, 1  ->  refuted
given x[0..T] in Real ;; x_t = 0 \quad \forall t \in \{T-1, \dots, 0\}  ->  refuted
given x in Real^n, k in 1..n ;; x_i = x_k \quad (i = n, \dots, k)  ->  refuted
given x in Real^n, k in 1..n ;; x_i = x_k \quad (i = k, \dots, 1)  ->  refuted
given x in Real^3 ;; x_i = 0, \quad i = 3, 2, 1  ->  refuted
given x in Real^n ;; x_i = 0 \quad \forall n \ge i \ge 1  ->  refuted
given x in Real^n ;; \sum_{i=n,\dots,1} x_i = \sum_{i=1}^n x_i  ->  proved
given x in Real^n ;; \sum_{i=n}^{1} x_i = \sum_{i=1}^n x_i  ->  proved
\sum_{i=5}^{1} i = 0  ->  counts down
given x in Real^n ;; \sum_{i=n+1}^{n} x_i = 0  ->  proved
\sum_{i=1}^{3} \sum_{j=i}^{3} 1 = 6  ->  proved
given A in Real^(n, n), j in 1..n ;; \|A\|_F^2 = \sum_{1 \le i, j \le n} A_{ij}^2  ->  proved
given A in Real^(n, n), j in 1..n ;; \sum_{i \ne j} A_{ij} = \sum_{i \ne j} A_{ji}  ->  as an index too
given A in Real^(n, n), j in 1..n ;; \sum A_{ij}^2 = \|A\|_F^2  ->  as an index too
given A in Real^(n, n), j in 1..n ;; A_{jj} + \sum_{i \ne j} A_{ij} = \sum_i A_{ij}  ->  proved
given x in Real^2, i, j in 1..2 ;; \sum_{i < j} x_i x_j = x_1 x_2  ->  proved
given x in Real^n, i in 1..n let r = x[i] ;; \sum_i r = n x_i  ->  runs with
given x in Real^n, i in 1..n let r = x[i] assume r > 0 ;; r > 0 \quad \forall i \in [n]  ->  refuted
given p in Real ;; \sum_{z \in \{0,1\}} p^z (1-p)^{1-z} = 1  ->  proved
\sum_{y \in \{-1, +1\}} y^2 = 3  ->  refuted
\sum_{y \in \{\pm 1\}} y^2 = \prod_{a, b \in \{0.5, 2\}} ab + 1  ->  proved
given a, b in Real ;; \sum_{z \in \{a, b\}} z = a + b  ->  may be the same
given n in Nat assume n >= 1 ;; k = 0, \quad k = n, \dots, -n  ->  refuted
given m, n in Nat assume m > n ;; k = n \quad \text{for } k = m, \dots, n  ->  refuted
s^3 = s \text{ for any } -1 \le s \le 1  ->  refuted
t^2 < t, \quad 0 < t < 1  ->  proved
t(1-t) = 0 \quad (0 \le t \le 1)  ->  refuted
given x in Real^n ;; assume: 0 \le x_i \le 1, \; 1 \le i \le n ;; x_1 \le 1  ->  proved
"""

CONDITIONS = r"""
given a in Real, q in Real^m ;; \begin{aligned} a &= a \\ \forall i, \quad q_i &< i \end{aligned}  ->  two readings
given a in Real, q in Real^m ;; \begin{aligned} a &= a \\ \forall i, \ q_i &< 0 \end{aligned}  ->  refuted
given a, t in Real ;; \begin{aligned} a &= a \\ \forall t, \ t &< 0 \end{aligned}  ->  two readings
given a in Real ;; a > 5 \quad \text{for } |a| < 1 \text{ and } a > 2  ->  unknown
given a in Real ;; a > 5 \quad \text{if } a^2 < 0  ->  unknown
given x in Real^n ;; x_j > 0 \quad \text{for } j < 1  ->  unknown
given a in Real assume a > 0 ;; a > 5 \quad \text{if } a < 0  ->  unknown
given a in Real ;; a^2 < 0 \implies 1 < 0  ->  proved
given f, g : Real -> Real, a, b, t in Real ;; f(a) = f(b) \quad \forall a, b, \ a < b  ->  refuted
given A in Real^(n, n) ;; A_{ij} = 0 \quad \forall i, j, \ i \ne j  ->  refuted
given A in Real^(n, n) ;; A_{ij} = 0 \quad \forall i, j, i < j  ->  refuted
given A in Real^(n, n) ;; A_{ij} = 0 \quad \forall i, j, \ j > i  ->  refuted
given f, g : Real -> Real, a, b, t in Real ;; \forall a, b, \ a < b: \ f(a) = f(b)  ->  refuted
given f, g : Real -> Real, a, b, t in Real ;; \forall a, b, \ a < b \implies f(a) = f(b)  ->  refuted
given a, b, c in Real ;; \forall a, b, \ a < b \implies a^3 < b^3  ->  proved
given a, b, c in Real ;; \forall a, b, \ a \le a + b^2  ->  proved
given f, g : Real -> Real, a, b, t in Real ;; f(a) = f(b) \quad \forall a, b \ne a  ->  refuted
given A in Real^(n, n) ;; A_{ij} = 0 \quad \forall i, j > i  ->  refuted
given A in Real^(n, n) ;; A_{ij} = 0 \quad \forall i, \ j \ne i  ->  refuted
given A in Real^(n, n) ;; A_{ij} = 0, \quad i, j = 1, \dots, n, \ i \ne j  ->  refuted
given A in Real^(n, n) ;; A_{ij} = 0, \quad i = 1, \dots, n, \ j < i  ->  refuted
given f, g : Real -> Real, a, b, t in Real ;; f(a) = f(b) \quad \text{if } a, b > a  ->  a statement is needed
given x, y in Real^n, c in Real ;; \forall i, \ x_i^2 \ge 0, \ y_i^2 \ge 0  ->  proved
given x, y in Real^n, c in Real ;; assume: \forall i, \ x_i \ge 0, \ y_i \ge 0 ;; x_1 + y_1 \ge 0  ->  proved
given x in Real^n ;; assume: x_i \ge 0 \ \forall i, \ \sum_i x_i = 1 ;; x_1 \le 1  ->  proved
given x in Real^n ;; assume: x_i \ge 0 \ \forall i, \ \sum x_i = 1 ;; x_1 \le 1  ->  proved
given x, y in Real^n, i in 1..n ;; assume: x_i \ge 0 \ \forall i, \ y_i \ge 0 \ \forall i ;; x_1 + y_1 \ge 0  ->  proved
given x, y in Real^n ;; assume: x_i, y_i \ge 0, \ i = 1, \dots, n ;; x_1 + y_1 \ge 0  ->  proved
given x, y in Real^n, i in 1..n ;; assume: x_i > 0, \quad i = 1, \dots, n, \ y_i = 1 ;; x_1 > 0  ->  two readings
given x in Real^n, i, k in 1..n ;; assume: x_i > 0, \quad i = 1, \dots, n; \ i \ne k ;; x_k > 0  ->  refuted
given x in Real^n, k in 1..n ;; assume: x_i > 0, \quad i = 1, \dots, n \quad (i \ne k) ;; x_k > 0  ->  refuted
given x in Real^n, i, k in 1..n ;; assume: x_i > 0, \quad i = 1, \dots, n \\ i \ne k ;; x_k > 0  ->  two readings
given f : Real -> Real, t in Real ;; assume: f(t) > 0 \quad \forall t \in \mathbb{R}, \ |t| \le 1 ;; f(2) > 0  ->  two readings
given f : Real -> Real, a, b in Real ;; assume: f(a) \le f(b) \quad \forall a, b, \ a + b = 1 ;; f(1) \le f(2)  ->  two readings
given f : Real -> Real, t in Real ;; assume: f(t) = 0, \quad |t| > 1 ;; f(t) = 0  ->  two readings
given c in Real, k in Nat ;; assume: c > 0, \quad j = 2, \dots, k ;; c > 0  ->  refuted
given x in Real^n, S subset 1..n ;; x_j > 0 \quad \text{for } j \in S \text{ and } j \notin S  ->  list of cases
given x in Real^n, k in 1..n ;; x_j > 0 \quad \text{for } j = 1, \dots, k \text{ and } j > k  ->  list of cases
given x, y in Real^n, i in 1..n ;; assume: x_i > 0 \quad \text{for } y_i > 0 ;; x_i > 0  ->  refuted
given x, y in Real^n, i in 1..n ;; assume: x_i > 0 \quad \text{for } y_i > 0 ;; y_i > 0 \implies x_i > 0  ->  proved
given x, y in Real^n ;; assume: x_i > 0 \quad \forall i \text{ for } y_i > 0 ;; x_1 > 0  ->  refuted
given x, y in Real^n, i in 1..n ;; assume: x_i > 0 \quad \forall y_i > 0 ;; x_i > 0  ->  refuted
given x, y in Real^n, i in 1..n ;; y_i^2 = 1 \quad \text{for } y_i = 1  ->  proved
given x, y in Real^n, i in 1..n ;; y_i^2 = 1 \quad \text{for } y_i \in \{-1, 1\}  ->  proved
given x in Real^n, c in Real ;; assume: c > 0 \quad \text{for } x_1 > 0 ;; c > 0  ->  refuted
given c in Real ;; assume: c > 0 \quad \text{for } t > 0 ;; c > 0  ->  not declared
given c in Real ;; assume: c > 0 \quad \text{for } \hat{c} > 0 ;; c > 0  ->  not declared
given x in Real^n ;; x_1^2 > 0 \quad \text{for } x_1 > 0  ->  proved
given x in Real^n ;; \|x_1 - x_2\| \ge 0 \quad \forall x_1, x_2 \in \mathbb{R}^n  ->  proved
given x in Real^n, f : Real -> Real ;; assume: f(x_1) \le f(x_2) \quad \forall x_1, x_2 \in \mathbb{R} ;; f(1) \le f(0)  ->  proved
given x in Real ;; |x| = x \quad \text{for } x > 0 \text{ and } x < 0  ->  list of cases
|x| = x \quad \text{for } x > 0 \text{ and } x < 0  ->  list of cases
given x in Real ;; x^2 > 0 \quad \text{for } x > 0 \text{ and for } x \le 0  ->  list of cases
given x in Real ;; x^2 = x \quad \text{at } x = 1 \text{ and } x = 2  ->  list of cases
given x in Real ;; x^2 > 1 \quad \text{when } x > 1, \ x < 0  ->  list of cases
given x, a in Real ;; x > 0 \quad \text{if } x > a \text{ and } x < -a  ->  list of cases
given x in Real ;; x > 0 \quad \text{for } x = 0 \text{ and } x > 1  ->  list of cases
given x in Real ;; x = 7 \quad \text{for } 0 < x < 1 \text{ and } 2 < x < 3  ->  list of cases
given x in Real ;; x = 7 \quad \text{for } x \in [0, 1] \text{ and } x \in [2, 3]  ->  two readings
given y in Real^n, i in 1..n ;; y_i > 0 \quad \text{for } y_i = 1 \text{ and } y_i = -1  ->  two readings
given y in Real^n, i, j in 1..n ;; y_i = 0 \quad \text{if } i = j \text{ and } i \ne j  ->  list of cases
given y in Real^n, k in 1..n ;; y_i = y_n \quad \text{for } i = 1, \dots, k \text{ and } i = n  ->  two readings
given y in Real^n, k in 1..n assume y[n] = 0 ;; y_i = 0 \quad \text{for } i = 1, \dots, k \text{ and } i = n, \dots, n  ->  two readings
given x in Real ;; x^2 < x \quad \text{if } x > 0 \text{ and } x < 1  ->  proved
given x, y in Real ;; y > 0 \quad \text{if } x = y \text{ and } x > 0  ->  proved
given x, a in Real ;; |x| < a \quad \text{if } x > -a \text{ and } x < a  ->  proved
given x, y, z in Real ;; assume: \begin{aligned} &y = 0 \\ &\text{if } x > 0 \\ &\text{and } z > 0 \end{aligned} ;; z > 0  ->  two readings
given x, y, z in Real ;; assume: \begin{aligned} y &= 1 && \text{if } x > 0, \\ & && z > 0 \end{aligned} ;; z > 0  ->  two readings
given f, g : Real -> Real, x, c in Real ;; assume: \begin{aligned} &f(x) \le c \\ &\quad \text{for all } x \ge 0 \\ &\quad \text{with } g(x) = 0 \end{aligned} ;; f(1) \le c  ->  refuted
given f, g : Real -> Real, x, c in Real ;; assume: \begin{aligned} &f(x) \le c \quad \forall x \\ &\quad \text{such that } g(x) = 0 \end{aligned} ;; g(1) = 0 \implies f(1) \le c  ->  proved
given f, g : Real -> Real, x, c in Real ;; assume: \begin{aligned} &f(x) \le c \\ &\quad \text{for all } x \ge 0 \\ &\quad \text{and } g(x) = 0 \end{aligned} ;; f(1) \le c  ->  two readings
given f, g : Real -> Real, x, c in Real ;; assume: \begin{aligned} &f(x) \le c \\ &\quad \text{if } x \ge 0 \\ &\quad \text{and } g(x) = 0 \end{aligned} ;; x \ge 0 \implies f(x) \le c  ->  two readings
given f, g : Real -> Real, x, c in Real ;; assume: \begin{aligned} &f(x) \le c \quad \text{if } x \ge 0 \\ &\quad \text{and } g(x) = 0 \end{aligned} ;; x \ge 0 \implies f(x) \le c  ->  two readings
given f : Real -> Real, x, a, c in Real ;; assume: f(x) \le c \quad \forall x : |x - a| \le 1 ;; f(x) \le c  ->  two readings
given x in Real ;; \forall x : x^2 \ge 0, \quad \forall x : |x| \ge 0  ->  proved
given f : Real -> Real, x, c in Real ;; assume: f(x) \le c \quad \forall |x| \le 1 ;; f(0) \le c  ->  proved
given x in Real assume x > 0 ;; x > 0 \quad \forall |x| \le 1  ->  refuted
given x, u in Real^n, A in Real^(n, n) ;; assume: x^T A x \ge 1 \quad \forall \|x\|_2 = 1 ;; \|u\| = 1 \implies u^T A u \ge 1  ->  proved
given x, y in Real assume x > 0 ;; x > 0 \quad \forall x + y = 1  ->  is about
given f : Real -> Real, x, y in Real ;; assume: f(x) \le f(y) \quad \forall\, 0 \le x \le y ;; f(1) \le f(2)  ->  two readings
given f : Real -> Real, x, y in Real ;; assume: f(x) \le f(y) \quad \forall x, y \text{ with } x \le y ;; f(1) \le f(2)  ->  proved
given x, y in Real ;; assume: y = x \quad \text{(by Taylor, to first order)} ;; y = x  ->  may change
given x, y in Real ;; assume: y = x \quad \text{(due to first-order optimality)} ;; y = x  ->  proved
given c in Real, x in Real^n ;; assume: c = 0 \quad \text{if } x_i = 0 \text{ for all } i ;; x_1 = 0 \implies c = 0  ->  refuted
given c in Real, x in Real^n ;; assume: c = 0 \quad \text{if } x_i = 0 \text{ for all } i ;; x = 0 \implies c = 0  ->  proved
given c in Real, x, y in Real^n ;; assume: c = 0 \quad \text{if } x_i = y_i, \ i = 1, \dots, n ;; x_1 = y_1 \implies c = 0  ->  refuted
given c in Real, x in Real^n, i in 1..n ;; assume: c = 0 \quad \text{if } x_i = 0 \ \forall i ;; x_1 = 0 \implies c = 0  ->  refuted
given c in Real, x in Real^n ;; assume: \text{if } x_i = 0 \text{ for all } i, \text{ then } c = 0 ;; x_1 = 0 \implies c = 0  ->  refuted
given c, t in Real, f : Real -> Real ;; assume: c = 0 \quad \text{if } f(t) = 0 \text{ for all } t > 0 ;; f(1) = 0 \implies c = 0  ->  refuted
given x in Real^n ;; \sum_j x_j \ge 0 \quad \text{if } x_i \ge 0 \text{ for all } i  ->  proved
given x in Real^n ;; \sum_i x_i \ge 0 \quad \text{if } x_i \ge 0 \text{ for all } i  ->  proved
given x in Real^n ;; \|x\| > 0 \quad \text{unless } x_i = 0 \text{ for all } i  ->  proved
given x, y in Real^n ;; assume: x_i = 0 \quad \text{if } y_i = 0, \ i = 1, \dots, n ;; y_1 = 0 \implies x_1 = 0  ->  proved
given x in Real^n, A in Real^(n, n) ;; assume: x_i = 0 \quad \text{if } A_{ij} = 0 \text{ for all } i, j ;; A_{11} = 0 \implies x_1 = 0  ->  two readings
given x in Real^n, i in 1..n ;; let: g(x) = \|x\| \quad \text{if } x_i = 0 \text{ for all } i ;; x_i = 0 \implies g(x) \ge 0  ->  no parameter
given x, y in Real ;; assume: \underbrace{y = 1}_{\text{if } x > 0} ;; y = 1  ->  may change
given x, y in Real ;; assume: y = \underbrace{x}_{\text{for } x \ge 0} ;; y = x  ->  may change
given x, y in Real ;; assume: y = \underbrace{x}_{\text{loss for one point}} ;; y = x  ->  proved
given x, y in Real ;; assume: \begin{aligned} y &\ge 0 && x > 0 \\ y &\le 1 && x > 1 \end{aligned} ;; y \ge 0  ->  two readings
given x, y in Real ;; assume: \begin{aligned} y &\ge 0, && x > 0 \\ y &\le 1, && x < 1 \end{aligned} ;; y \ge 0  ->  proved
given a in Real ;; let: g(t) = t \text{ if } t \lneq 0 ;; g(a) = a  ->  is not read
given a in Real ;; let: g(t) = t \text{ for } t \lneq 0 ;; g(a) = a  ->  is not read
given a in Real ;; let: g(t) = t \quad \forall t ;; g(a) = a  ->  proved
given a in Real ;; let: g(s, t) = t \quad \forall s, t ;; g(1, a) = a  ->  proved
given a in Real ;; let: g = a \text{ if } a \lneq 0 ;; g = a  ->  is not read
given a in Real ;; assume: a = 1 \quad \forall a \lneq 0 ;; a = 1  ->  is not read
given a in Real ;; assume: a = 1 \text{ for } a \lneq 0 ;; a = 1  ->  is not read
given a in Real ;; assume: a = 1, \quad a \lneq 0 ;; a = 1  ->  is not read
given a in Real ;; assume: a = 1 \quad (a \lneq 0) ;; a = 1  ->  is not read
given a in Real ;; assume: a = 1 \quad \text{(when $a \lneq 0$)} ;; a = 1  ->  is not read
given x in Real^n ;; x_i \ge x_j \quad \text{for } i \le j  ->  refuted
given x in Real^n ;; assume: x_i \le x_j \quad \text{for } i \le j ;; x_1 \le x_n  ->  proved
given x in Real^n, A in Real^(n,n) ;; assume: x^T A x \ge 0 \quad \text{for } x \in \mathbb{R}^n ;; A_{11} \ge 0  ->  two readings
given x in Real^n, A in Real^(n,n) ;; assume: x^T A x > 0 \quad \text{for } x \ne 0 ;; A_{11} > 0  ->  two readings
given x, y in Real^n, A in Real^(n,n) ;; assume: y = A x \quad \text{for } x \in \mathbb{R}^n ;; y = 0  ->  refuted
given x in Real ;; x + x = 2x \quad \checkmark  ->  proved
given x in Real ;; x + x = 2x \qquad \blacksquare  ->  proved
given x in Real ;; x + x \overset{\eqref{eq:in-1}}{=} 2x \stackrel{(\ref{lem:if})}{=} 2x  ->  proved
given x in Real ;; x + x = 2x \quad \text{(by \cref{lem:only-if} and \cite[p.~3]{not20})}  ->  proved
given x in Real ;; x + x = 2x \quad \text{Young's inequality with } \epsilon = 1  ->  proved
given x in Real ;; x + x = 2 \quad \text{Young's inequality with } x = 1  ->  unknown
given x in Real ;; x + x = 2x \quad \text{(the cross term vanishes)}  ->  proved
given x in Real ;; x^2 + x^4 \ge 0 \quad \text{(sum of nonnegative terms)}  ->  proved
given x in Real ;; x + x = 2x \quad \text{($f$ is convex)}  ->  proved
given x in Real ;; x + x = 2x \quad \text{(} L\text{-smoothness)}  ->  proved
given x in Real ;; x + x = 2x \quad (L\text{-smoothness})  ->  proved
given x in Real ;; |x| = x \quad (x \text{ is positive})  ->  may change
given x in Real ;; |x| = x \quad \text{($x$ is a probability)}  ->  unknown
given x in Real ;; assume: x = 1 \quad (x \text{ is a probability}) ;; x = 1  ->  may change
given x in Real ;; \begin{aligned} \sqrt{x^2} &= x && \text{if } x > 0 \\ &= 17 \end{aligned}  ->  refuted
given x in Real ;; \begin{aligned} \sqrt{x^2} &= x && \text{if } x > 0 \\ &= 2x - x \end{aligned}  ->  proved
given x in Real ;; \begin{aligned} \sqrt{x^2} &= x && \text{if } x > 0 \\ &= |x| \end{aligned}  ->  unknown
given x in Real ;; \begin{aligned} |x| &= x \quad \text{for } x > 0, \\ &= 17 \end{aligned}  ->  refuted
given x in Real ;; \begin{aligned} |x| &= x && (\text{if } x > 0) \\ &= 17 \end{aligned}  ->  refuted
given x in Real ;; \begin{aligned} \sqrt{x^2} &= |x| \\ &= x && \text{if } x > 0 \end{aligned}  ->  proved
given x in Real ;; \begin{aligned} |x| &= x \\ &> 0 && \text{if } x > 0 \end{aligned}  ->  unknown
given x in Real ;; \begin{aligned} |x| &= x && \text{if } x > 0 \\ |x| &= -x && \text{if } x < 0 \end{aligned}  ->  proved
given x in Real ;; \begin{aligned} |x| &= x && \text{if } x > 0 \\ x &> -1 \end{aligned}  ->  refuted
given x in Real ;; \begin{aligned} |x| &= x && \text{if } x > 0 \\ &\quad + 1 \end{aligned}  ->  may continue
given x in Real ;; |x| = x \text{ if } x > 0 \text{ and } |x| = -x \text{ if } x < 0  ->  proved
given x in Real ;; \text{if } x > 0 \text{ then } |x| = x; \quad \text{if } x < 0 \text{ then } |x| = 5  ->  refuted
given x in Real ;; \text{if } x > 0, \quad |x| = x \\ \text{if } x < 0, \quad |x| = 5  ->  refuted
given x, y in Real ;; xy > 0 \quad \text{if } x > 0 \text{ and } y > 0  ->  proved
given x, y in Real ;; xy > 0 \quad \text{if } x > 0, y > 0  ->  proved
given x, y in Real ;; xy > 0 \quad \text{if } x, y > 0  ->  proved
given x, y in Real ;; xy > 0 \quad \text{for } x > 0 \text{ and } y > 0  ->  proved
given x, y in Real ;; xy > 0 \quad \forall x > 0, y > 0  ->  proved
given x, y in Real ;; xy > 0 \quad \text{(when $x > 0$ and $y > 0$)}  ->  proved
given x, y in Real ;; \text{if } x > 0 \text{ and } y > 0 \text{ then } xy > 0  ->  proved
given x, y in Real ;; xy > 0 \quad \text{if } x > 0 \text{ or } y > 0  ->  refuted
given x in Real ;; x^2 > 1 \quad \text{if } x > 1 \text{ or } x < -1  ->  proved
given x, y in Real ;; xy > 0 \quad \text{if } x > 0, \quad y = 1  ->  more of the condition
given x, y, z in Real ;; assume: z = 1 \quad \text{if } x > 0 \text{ and } y > 0 ;; y > 0  ->  refuted
given x, y in Real ;; assume: y = 1 \quad \text{as long as } x > 0 ;; y = 1  ->  refuted
given x, y in Real ;; assume: y = 1 \quad \text{for } x > 0 ;; y = 1  ->  refuted
given x, y in Real ;; assume: y \le x \quad \text{for } x > 0 ;; y \le 0  ->  refuted
given x, y in Real ;; assume: y = 1 \quad \forall x > 0 ;; y = 1  ->  refuted
given x, y in Real ;; assume: y = 1 \quad \text{(assuming } x > 0 \text{)} ;; y = 1  ->  refuted
given x, y in Real ;; assume: y = 1 \quad (x > 0) ;; y = 1  ->  refuted
given x, y in Real ;; assume: y = x \quad (x > 0) ;; y = x  ->  a condition of the formula
given x, y in Real ;; assume: y = 1 \quad \text{(for positive $x$)} ;; y = 1  ->  may change
given x, y in Real ;; assume: y = 1 \quad \text{(x positive)} ;; y = 1  ->  may change
given x, y in Real ;; assume: y = 1 \quad \text{at the optimum} ;; y = 1  ->  may change
given x, y in Real ;; assume: y = 1 \quad \text{(separable data)} ;; y = 1  ->  may change
given x, y in Real ;; assume: y = 1 \quad \text{by setting } x = 0 ;; y = 1  ->  may change
given x, y in Real ;; assume: y = 1 \tag{if $x > 0$} ;; y = 1  ->  may change
given x, y in Real ;; assume: y \overset{x > 0}{=} 1 ;; y = 1  ->  may change
given x, y in Real ;; assume: y = 1 \quad \text{(by definition)} ;; y = 1  ->  proved
given x, y in Real ;; assume: y = 1 \tag{KKT} ;; y = 1  ->  proved
given x, y in Real ;; assume: x + y = 1, \quad x \ge 0, \; y \ge 0 ;; y \le 1  ->  proved
given x, y in Real ;; assume: \begin{cases} y = 1, & x > 0 \\ y = 2, & x \le 0 \end{cases} ;; y \ge 1  ->  proved
given x, y in Real ;; assume: \begin{cases} y = 1, & x > 0 \\ y = 2, & x \le 0 \end{cases} ;; y = 1  ->  refuted
given x, y in Real ;; assume: y = 1, \quad x > 0 \\ y = 2, \quad x \le 0 ;; y = 1  ->  a condition of the formula
given f : Real -> Real, x in Real ;; assume: f(x) > 0 \quad \text{for } x > 0 ;; f(2) > 0  ->  proved
given f : Real -> Real, x in Real ;; assume: f(x) = x, \quad x > 0 ;; x > 0  ->  a condition of the formula
given x in Real ;; (x+1)^2 = x^2 + 2x + 1 \quad \text{from which } (x+1)^2 < 0  ->  refuted
given x in Real ;; x = x \quad \text{by algebra, so that } x < x  ->  refuted
given x in Real ;; x = x \quad \text{(trivially)} \qquad x < x  ->  not read
given x in Real ;; x = x \quad \text{squared}  ->  may change
given x, squared in Real ;; x = x \text{ squared}  ->  not read
given x in Real ;; x = x \text{ plus one}  ->  may change
given x in Real ;; x = x \quad \text{is false}  ->  may change
given x in Real ;; x = x \quad \text{(does not hold)}  ->  may change
given x in Real ;; x = x \quad \text{(in thousands)}  ->  may change
given x in Real ;; x \overset{d}{=} x  ->  may change
given x in Real ;; x + x = 2x \quad \text{(Cauchy--Schwarz)}  ->  proved
given x in Real ;; x + x = 2x \quad \text{collecting terms}  ->  proved
given x in Real ;; x + x = 2x \quad \text{(since $x$ is a constant)}  ->  proved
given x in Real ;; let: f(x) = x \quad \text{for } x \ge 0 ;; f(-1) = -1  ->  undefined
given x in Real ;; let: f(x) = x \quad \text{for } x \ge 0 ;; f(1) = 1  ->  proved
let: f(x, y) = x, \quad x > y ;; f(1, 2) = 1  ->  undefined
let: f(x) = x \quad \forall x \in [0, 1] ;; f(2) = 2  ->  undefined
let: f(k) = k, \quad k = 1, \dots, 5 ;; f(6) = 6  ->  undefined
given w in Real^n ;; let: f(v) = \|v\|^2 \quad \forall v \in \mathbb{R}^n ;; f(w) \ge 0  ->  proved
given x in Real ;; let: z = x \quad \text{if } x > 0 ;; z = x  ->  only under a condition
given x in Real assume x > 0 ;; let: z = x \quad \text{if } x > 0 ;; z > 0  ->  proved
given x in Real^n ;; let: z_i = x_i \quad \text{if } x_i > 0 ;; z = x  ->  not declared
given a, b in Real ;; let: f(a) = 3 ;; f(b) = 3  ->  a constant function
given x in Real ;; \begin{aligned} |x| &= x && \text{if } x \ge 0 \\ &= x && \text{if } x < 0 \end{aligned}  ->  refuted
given x in Real ;; \begin{aligned} |x| &= \sqrt{x^2} \\ &= x && \text{if } x \ge 0 \\ &= -x && \text{if } x < 0 \end{aligned}  ->  proved
given x in Real ;; |x| = x \text{ if } x > 0, \quad \text{and} \quad |x| < 0  ->  more of the condition
given x, y, a, t in Real ;; assume: y = 3 \quad \text{at } x = 2 ;; y = 3  ->  refuted
given x, y, unless in Real ;; assume: y = 1 \quad \text{unless } x = 0 ;; y = 1  ->  refuted
given x in Real ;; x^2 > 0 \quad \text{except when } x = 0  ->  proved
given x in Real ;; |x| = x \quad \text{(by definition, if $x \ge 0$)}  ->  proved
given x, neither in Real ;; assume: \text{neither } x > 0 ;; x \ne 0  ->  not read
given x, y, i, f in Real ;; assume: y = 1 \quad if \ x > 0 ;; y = 1  ->  refuted
given x, y in Real ;; assume: y = 0 \quad (\text{as } x \to \infty) ;; y = 0  ->  may change
given x, y in Real ;; assume: y = 1 \quad [x > 0] ;; x > 0  ->  refuted
given x in Real ;; x^2 \ge 0 \quad (\text{equality iff } x = 1)  ->  may change
given x in Real ;; x^2 \ge 0 \quad (\text{strict inequality})  ->  may change
given x in Real ;; |x| \overset{x \ge 0}{=} x  ->  unknown
given x in Real assume x >= 0 ;; |x| \overset{x \ge 0}{=} x  ->  proved
given x in Real^3 ;; assume: x_i x_j = 0 \quad \forall i \ne j ;; x_1 x_3 = 0  ->  proved
given x in Real ;; |x| = \begin{cases} x & \text{if } x > 0, \\ -x & \text{otherwise.} \end{cases}  ->  proved
given x in Real ;; \sqrt{x^2} = x \quad (x \ge 0)  ->  proved
given x, y in Real ;; \sqrt{x^2} = y \quad (x \ge 0, \; y > 0)  ->  refuted
given x in Real ;; \overbrace{x \cdot x}^{= 2x} = x^2  ->  unknown
given x in Real^n ;; \sum_i \underbrace{x_i}_{\ge 0} = \sum_i x_i  ->  unknown
given x in Real^n ;; \sum_i \underbrace{x_i^2}_{\ge 0} = \underbrace{\|x\|^2}_{= N} \ge \underbrace{0}_{\text{no more}}  ->  proved
given x in Real ;; assume: x \overset{?}{=} 1 ;; x = 1  ->  may change
given x in Real ;; x^2 \ge 0 \quad (\text{hence } x \ge 0)  ->  refuted
given x in Real ;; x^2 \ge 0 \quad (\text{iff } x > 0)  ->  refuted
given y in Real ;; assume: y = 1 \quad \text{by symmetry, for positive inputs} ;; y = 1  ->  may change
given x in Real ;; x > 0 \quad \text{only if} \quad x > 1  ->  refuted
"""

ARROWS = r"""
given x in Real ;; x = 1 \Rightarrow x^2 = 1, \qquad x = -1 \Rightarrow x^2 = 1  ->  proved
given a, b in Real ;; \begin{gathered} (a+b)^2 = a^2 + b^2 \\ a = b \implies a^2 = b^2 \end{gathered}  ->  refuted
given a, b in Real ;; (a+b)^2 = a^2 + b^2 \qquad a = b \implies a^2 = b^2  ->  refuted
given a, b in Real ;; a + b = 3 \quad a - b = 1 \implies a = 2  ->  unknown
given a, b in Real ;; a + b = 3, \quad a - b = 1 \implies a = 2  ->  unknown
given x in Real ;; x > 1 \implies x > 0, \qquad x > 0 \implies x > 1  ->  refuted
given x in Real ;; \begin{aligned} x > 1 &\implies x^2 > 1 \\ x < -1 &\implies x^2 > 1 \end{aligned}  ->  proved
given x in Real ;; \begin{aligned} x > 1 &\implies x > 0 \\ x < -1 &\implies x = 9 \end{aligned}  ->  refuted
given x in Real ;; x > 1 \implies x^2 > 1, \quad x < -1 \implies x^2 > 1  ->  proved
given x in Real ;; x > 1 \implies x^2 > 1; \; x < -1 \implies x = 9  ->  refuted
given x in Real ;; x > 1 \iff 2x > 2 \\ x < 0 \iff -x > 0  ->  proved
given x in Real ;; x > 1 \implies x > 0 \\ x^2 < 0  ->  refuted
given x in Real ;; x > 1 \implies x > 0 \\ x > -1  ->  unknown
given x, y in Real ;; x > 0, \quad y > 0 \implies xy > 0  ->  proved
given x, y in Real ;; \begin{cases} x + y = 3 \\ x - y = 1 \end{cases} \implies x = 2, \quad y = 1  ->  proved
given x in Real ;; \begin{aligned} 2x + 1 &= 5 \\ \implies 2x &= 4 \\ \implies x &= 2 \end{aligned}  ->  proved
given x in Real ;; \begin{aligned} 2x + 1 &= 5 \\ \implies 2x &= 4 \\ \implies x &= 3 \end{aligned}  ->  refuted
given a, b in Real ;; \begin{aligned} (a+b)^2 &= (a+b)(a+b) \\ &= a^2 + b^2 \\ \implies ab &= 0 \end{aligned}  ->  unknown
given a in Real ;; \implies a + 1 = a \\ \implies 1 = 0  ->  unknown
given x in Real^n ;; x_i > 1 \implies x_i^2 > 1 \quad \forall i  ->  proved
given x in Real^n ;; \|x\| = 0 \iff x_i = 0 \quad \forall i  ->  proved
given x in Real ;; \forall x: x > 1 \implies x^2 > 1  ->  proved
given x in Real ;; x > 1 \implies x > 0 \quad \text{and} \quad x > 0 \implies x > 1  ->  refuted
given x in Real ;; x > 1 \implies x > 0 \quad \text{and} \quad x < -1 \implies x < 0  ->  proved
given x in Real ;; x > 1 \implies x > 0, x > 0 \implies x > 1  ->  unknown
given x in Real ;; x > 1 \implies x > 0 \quad \text{and} \\ x > 0 \implies x > 1  ->  refuted
given x in Real ;; assume: x^2 = 1 \implies x = 1, \ x = -1 ;; x \ne 1  ->  either of them
given x in Real ;; x = 2 \implies x^2 = 4 \implies x = 2  ->  unknown
given x in Real ;; x > 0 \impliedby x > 1  ->  not read
given x in Real ;; x > 1 \rightarrow x > 0  ->  not read
given x in Real ;; x = 1 \equiv 2x = 2  ->  two readings
"""

ARGUMENTS = r"""
given w, x, y in Real ;; let: z = w x ;; let: L = (z - y)^2 ;; \frac{\partial L}{\partial w} = \frac{\partial L}{\partial z} (x)  ->  two readings
given w, b, w_star, b_star in Real ;; let: L = (w + b - 1)^2 ;; L(w^*, b^*) \le L(w, b)  ->  refuted
given w, b, u, v in Real ;; let: L = w - b ;; L(u, v) = L(w, b)  ->  refuted
given w, b, u, v in Real ;; let: L = w - b ;; L(u, v) - L(w, b) = u - v - w + b  ->  proved
given w, b, u, v in Real ;; let: L = w - b ;; L(u, v) = w - b  ->  which variables
given w, b in Real ;; let: L = w - b ;; L(b, w) = L(w, b)  ->  two readings
given w, b in Real ;; let: L = w - b ;; L(w, b) = w - b  ->  proved
given w, w_star in Real^n ;; let: L = \|w - w^*\|^2 ;; L(w^*) = 0  ->  proved
given w, g in Real^n ;; let: L = \|w\|^2 ;; L(w - g) = \|w - g\|^2  ->  proved
given x in Real ;; let: y = e^x ;; y(0) = 0  ->  refuted
given x, a, b in Real ;; let: y = e^x ;; y(a + b) = y(a) y(b)  ->  proved
given x in Real ;; let: y = x^2 ;; y(x + 1) = x^3 + x^2  ->  two readings
given z in Real ;; let: s = \frac{1}{1 + e^{-z}} ;; \frac{ds}{dz} = s(1 - s)  ->  proved
given a, b in Real ;; let: s = a + b ;; s(a - b) = a^2 - b^2  ->  proved
given y in Real ;; y(0) = 0  ->  two readings
given x in Real^n, i in 1..n ;; x[i] = x_i  ->  proved
given A in Real^(n, n), t in Real ;; A(t) = tA  ->  two readings
given x in Real ;; let: f(x) = 2x ;; f\{3\} = 6  ->  proved
given x, y in Real ;; let: \operatorname{sq}(x) = x^2 ;; \operatorname{sq} y = y^2  ->  proved
given x, cosh in Real ;; \cosh x = x \cosh  ->  is a function here
given x in Real, cosh : Real -> Real ;; \cosh 2 = 2 \cosh 1  ->  refuted
given x in Real ;; \coth x \ge 1  ->  define coth
given s, i, n, x in Real ;; sin x = x s i n  ->  two readings
given x in Real ;; let: y = e^x ;; \frac{dy}{dx}(0) = 0  ->  refuted
given x in Real ;; let: y = e^x ;; \frac{dy}{dx}(0) = 1  ->  proved
given x in Real ;; let: y = x^2 ;; \frac{dy}{dx}(x + 1) = 2x + 2  ->  two readings
given x in Real ;; let: f(x) = x^3 ;; \frac{df}{dx}(2) = \frac{d^2 f}{dx^2}(2)  ->  proved
given x, y in Real ;; let: g(x, y) = x y^2 ;; \frac{\partial g}{\partial x}(y, x) = 2xy  ->  refuted
given x, y in Real ;; let: g(x, y) = x y^2 ;; \frac{\partial g}{\partial x}(y, x) = x^2  ->  proved
given x, y in Real ;; let: g(x, y) = x y^2 ;; \frac{\partial g}{\partial x}(x, x) = x^2  ->  proved
given x, y in Real ;; let: g(x, y) = x y^2 ;; \frac{\partial^2 g}{\partial x \partial y}(1, 3) = 6  ->  proved
given x, y in Real ;; let: g(x, y) = x y^2 ;; \partial_x g(y, x) = 2xy  ->  two readings
given x, y in Real ;; let: g(x, y) = x y^2 ;; \frac{d}{dx} g(x, x) = 3x^2  ->  proved
given w, v in Real^n ;; let: J = w^T v ;; \nabla_w J |_{w=v} = v  ->  proved
given w, w_star in Real^n ;; let: J = \|w\|^2 ;; \nabla_w J(w^*) = \nabla J(w^*) = 2w^*  ->  proved
given f : Real^n -> Real, w, g in Real^n let w_1 = 2*w ;; \nabla_w f(w_1) = \nabla f(w_1)  ->  two readings
given f : Real -> Real, t in Real let x = t^2 ;; \frac{df}{dt} = \frac{df}{dx} \frac{dx}{dt}  ->  at which argument
given x, y in Real assume y = x^2 ;; \frac{d}{dx} y^2 = 0  ->  refuted
given x, y in Real assume y = x^2 ;; \frac{d}{dx} y^2 = 4x^3  ->  proved
given x, y, z in Real assume z = 2*y and x^2 = y ;; \frac{dz}{dx} = 4x  ->  proved
given x, y in Real assume y = x^2 ;; \frac{\mathrm{d}}{\mathrm{d}x} x y = 3x^2  ->  proved
given x, y in Real assume x^2 + y^2 = 1 ;; \frac{d}{dx} y^2 = 0  ->  ties `y` to `x`
given x, t in Real assume x = 2*t ;; \frac{d}{dx} (x + t) = 1  ->  ties `t` to `x`
given w in Real, x, y in Real^n assume forall i in 1..n: y[i] = w*x[i] ;; \frac{d}{dw} \sum_i y_i = 0  ->  ties
given x in Real let z = 2*x ;; \frac{d}{dz} (z + x) = 1  ->  ties `x` to `z`
given x, y in Real assume y = x^2 ;; \frac{\partial}{\partial x} (x y) = y  ->  proved
given x, y in Real assume y = x^2 ;; \frac{\partial}{\partial x} y^2 = 0  ->  two readings
given x in Real let z = 2*x ;; let: f(t) = z t ;; \frac{\partial}{\partial z} (z + f(1)) = 1  ->  cannot vary
given sigma, a, b in Real ;; \sigma(a + b) + \sigma(-a - b) = 0  ->  two readings
given w in Real^n, t in Nat ;; w(t+1) - w(t-1) = 2w  ->  two readings
given x, a, b in Real ;; let: y = e^x ;; y(ab) = a b e^x  ->  two readings
given L, a, b in Real assume L > 0 let eta = 1/L ;; \eta(a + b) = \frac{a + b}{L}  ->  proved
given sigma in Real let v = sigma^2 ;; \frac{\partial}{\partial v} (v - \sigma^2) = 1  ->  two readings
given x, y in Real assume y = 2*x ;; let: g(x) = xy ;; g'(x) = y  ->  two readings
given x in Real ;; \frac{d}{dx} x^2 \frac{d}{dx} x^3 = 6x^3  ->  two readings
"""

REACH = r"""
given a, b in Real assume a > 0 and b > 0 ;; \log ab = \log a + \log b  ->  proved
given a, sigma in Real assume a > 0 and sigma > 0 ;; \frac12 \ln 2a\sigma^2 = \frac12 \ln 2 + \frac12 \ln a + \ln \sigma  ->  proved
given x in Real assume x > 0 ;; \log 2x = x \log 2  ->  refuted
given x in Real assume x > 0 ;; \log 2\,x = x \log 2  ->  two readings
given x in Real assume x > 0 ;; \log 2 x = x \log 2  ->  two readings
given x in Real assume x > 0 ;; \log 2x(1 + x) = 0  ->  two readings
given x in Real assume x > 0 ;; \log 2x \cdot x = 0  ->  two readings
given x in Real assume x > 0 ;; \log x^2x^{-1} = \log x  ->  proved
given x in Real^n ;; 1/n \sum_{i=1}^n 2 x_i = \frac{2}{n} \sum_{i=1}^n x_i  ->  proved
given x in Real^n ;; 1/2n \sum_{i=1}^n x_i = 0  ->  two readings
given x in Real ;; \left. x^2 + 1 \right|_{x=1}^{x=2} = 3  ->  proved
given x, a in Real ;; a x^2 \Big|_{x=1}^{3} = 8a  ->  proved
given x in Real ;; x^2 \Big|_{x=1}^{3} = 9  ->  refuted
given x in Real ;; 1 + x^2 \Big|_{x=1}^{3} = 9  ->  two readings
given x, y in Real ;; xy \Big|_{x=1}^{y=3} = 0  ->  kind of evaluation
given x in Real ;; x^2 \Big|_{1}^{3} = 8  ->  proved
given x, y in Real ;; x y \Big|_{1}^{3} = 8  ->  not clear which variable
given x in Real ;; x^2 \Big|^{3} = 8  ->  is not read
given x in Real ;; x^2 \Big|_{x=3}^{2} = 81  ->  two readings
given x in Real ;; x^2 \Big|_{x=1}^{-1} = 0  ->  two readings
given x, y in Real^n ;; \prod_{i=1}^n x_i y_i = \prod_{i=1}^n x_i \prod_{i=1}^n y_i  ->  proved
given x, y in Real^2 ;; \prod_i x_i \cdot \prod_j y_j = x_1 x_2 y_1 y_2  ->  proved
given x, y in Real^2 ;; \prod x_i \prod y_i = x_1 x_2 y_1 y_2  ->  proved
given x, y in Real^2 assume y[1]*y[2] != 0 ;; \prod_i x_i / \prod_i y_i = \frac{x_1 x_2}{y_1 y_2}  ->  proved
given x in Real^2, A in Real^(2, 2) ;; \prod_i x_i \prod_j A_{ij} = x_1 x_2 A_{11} A_{12} A_{21} A_{22}  ->  proved
given x, y in Real^2 ;; \max_i x_i \max_i y_i = \max(x_1, x_2) \max(y_1, y_2)  ->  proved
given x, y in Real^n ;; \prod_i x_i \sum_j y_j = 0  ->  two readings
given x in Real^n, c in Real ;; \prod_i x_i \exp(c) = 0  ->  two readings
given x, y in Real^n, i in 1..n ;; \max_i x_i + y_i \ge x_i + y_i  ->  two readings
given x in Real^n ;; \log \frac1n \sum_i e^{x_i} = \log\left(\frac{\sum_i e^{x_i}}{n}\right)  ->  proved
given a, x in Real ;; \log a \exp(x) = 0  ->  two readings
given pi in Real assume pi > 0 ;; \log{2\pi} = \log 2 + \log \pi  ->  proved
given x in Real ;; \exp{-x} \exp{x} = 1  ->  proved
6 / -2 \cdot 3 = -9  ->  proved
given a in Real ;; 6 / -2a = 0  ->  two readings
given x in Real ;; \left. x^2 + x \right|_{x=3} = 12  ->  proved
given x in Real ;; x - \left. x^2 + x \right|_{x=3} = x - 12  ->  proved
given x in Real ;; x^2 + x \big|_{x=3} = 12  ->  two readings
given x in Real ;; 1 + \frac{d}{dx} x^2 \Big|_{x=3} = 7  ->  proved
given x in Real let z = 2*x let y = z^2 ;; y |_{z=3} = 9  ->  proved
given a, b in Real ;; |2|a| - b| \ge 0  ->  proved
given a, b in Real ;; |a - 2|b| + 1| = \left|a - 2\left|b\right| + 1\right|  ->  proved
given a, b, c in Real ;; |a| - b|c| + |a||b||c| = |abc| + |a| - |c| b  ->  proved
given a, b, c in Real ;; |a|b|c| \ge 0  ->  two readings
given u, v in Real^n, a in Real ;; \|u\| a \|v\| = a ||u|| \, ||v||  ->  proved
given a in Real assume a >= 0 ;; \sqrt[3]{a^3} = a  ->  proved
\sqrt[3]{-8} = -2  ->  proved
given x in Real^n ;; \log \sum_i e^{x_i} / \log 2 = 0  ->  two readings
given x, y in Real^2 ;; \max_i |x_i| \max_j |y_j| \ge |x_1| \sum_j |0 y_j|  ->  proved
"""

SIDE_BY_SIDE = r"""
given u, v in Real^n ;; assume: \|u\| = 2 \qquad \|v\| = 3 ;; \|u\| = 3  ->  refuted
given u, v in Real^n ;; assume: \|u\| = 2 \qquad <u, v> = 3 ;; \|u\| = 2  ->  proved
given u, v in Real^n ;; assume: \begin{aligned} \|u\| &= 2 & \|v\| &= 3 \end{aligned} ;; \|v\| = 3  ->  proved
given a, b in Real ;; assume: a = 2 \;\; b = 3 ;; a + b = 5  ->  proved
given a, b in Real ;; assume: a = 2 \hspace{1cm} |b| = 3 ;; a = 2  ->  proved
given a, b in Real ;; assume: a = 2 \; b = 3 ;; a = 3  ->  may continue
given a, b in Real ;; assume: \begin{aligned} &a = 2 \\ &-b = 3 \end{aligned} ;; a + b = -1  ->  proved
given a, b in Real ;; assume: \begin{aligned} &a = 2 \\ &\quad -b = 3 \end{aligned} ;; a = 3  ->  may continue
given a, b in Real ;; assume: \begin{aligned} &a = 2, \\ &-b = 3 \end{aligned} ;; a + b = -1  ->  proved
given a, b in Real ;; \begin{aligned} a &= a & b &= b \\ &= a & &= b \end{aligned}  ->  may continue
given a, b in Real ;; (a \quad b) = ab  ->  a row and a column
given x, y in Real ;; assume: \begin{array}{rcrcr} x & + & y & = & 3 \\ & - & y & = & 1 \end{array} ;; x = 4  ->  proved
given x, y in Real ;; assume: \begin{aligned} & \quad x + y \le 4 \\ & \quad -y \le 1 \end{aligned} ;; y \ge 3  ->  refuted
given a, b in Real ;; \begin{aligned} 2a &= 3a + b \\ &\quad - a - b = a + a \end{aligned}  ->  proved
\|[3 \;\; -4]^\top\| = 5 = \|[3 \ 4]^\top\|  ->  proved
given a, b in Real ;; (a \, b)^\top = ab  ->  nobody transposes
given u, v in Real^n ;; |u|^\top |v| = \|u\| \|v\|  ->  nobody transposes
given x, y in Real ;; assume: x = 2 \qquad -y = 3 ;; x + y = -1  ->  proved
given x, y in Real ;; assume: \begin{gathered} x = 2 \\ -y = 3 \end{gathered} ;; x + y = -1  ->  proved
given x, y in Real ;; \begin{multline} x = x + y \\ - y = 2x - x \end{multline}  ->  proved
"""

NUMBERS = r"""
given x in Real ;; let: g(x) = x ;; \begin{aligned} &\quad g(2) \\ &= x \end{aligned}  ->  refuted
given a, b in Real ;; \begin{aligned} 2(a + b) &= 2(a + \qquad (2.1) \\ &\quad b) \end{aligned}  ->  proved
given a, b in Real ;; \begin{aligned} a + b &= a + \qquad (3) \\ &\quad b \end{aligned}  ->  proved
1e-3 < 0  ->  refuted
1e-3 = 0.001 = 1\mathrm{e}{-3} = 1E-3 = 0.1e-2  ->  proved
2e3 = 2000 = 2\,000 = 2{,}000 = 2,000  ->  proved
1,234,000 = 1{,}234{,}000 = 1234000  ->  proved
2e - 1 > 4  ->  proved
5e-4 = 0.0005  ->  proved
2e-5 = 2e^1 - 5  ->  two readings
2e-1 > 4  ->  two readings
1e^{-3} < 0.01  ->  two readings
\frac{4}{2} = 2,5 > 3  ->  decimal comma
0{,}5 = \frac12  ->  proved
3{,}141 > 4  ->  two readings
\begin{aligned} \frac14 =& .25 \end{aligned}  ->  proved
1 = 1 \quad \text{hence }.25 < 1  ->  proved
1.000.000 = 0  ->  two readings
\max(0,5) = 5  ->  proved
"""

SIGNS = r"""
given x in Real ;; \csc^2 x \ge 1  ->  not built in
given h in Real ;; h^2 = O(h^2)  ->  order of growth
given h in Real ;; h^2 = h + \text{lower-order terms}  ->  these are words
given a in Real ;; a \cancel{=} a  ->  refuted
given a in Real ;; a + 1 \not\le a \nleq a - 1  ->  chains only
given a in Real ;; a + 1 \bcancel{\le} a  ->  proved
given a in Real ;; \cancel{a = a}  ->  struck out
given a in Real ;; \cancel{a} - \cancel{a} = 0  ->  proved
given V, a, z in Real ;; \mathbb{V}[a z] = a \mathbb{V}[z]  ->  nothing is random in this variance
given E : Real -> Real, z in Real ;; \mathbb{E}[z] = \mathbb{E}[z]  ->  nothing is random in this expectation
given E, a, z in Real ;; E[a + z] = E a + E z  ->  two readings
given V, a, r, z in Real ;; \mathrm{Var}(2z) = 2 \mathrm{Var}(z)  ->  nothing is random in this variance
given O, h in Real ;; \mathcal{O}(2h) = 2\mathcal{O}(h)  ->  order of growth
given O, h in Real ;; O(h^2) - O(h^2) = 0  ->  two readings
given $\mathbb{E}[X]$ in Real ;; 2\mathbb{E}[X] = \mathbb{E}[X] + \mathbb{E}[X]  ->  proved
given E_of_X in Real ;; 2\mathbb{E}[X] = \mathbb{E}[X] + \mathbb{E}[X]  ->  proved
given L in Real ;; \mathcal{L} - L = 0  ->  another font
given L in Real ;; assume: L = 1 ;; \mathcal{L} = 1  ->  another font
given L in Real ;; \mathcal{L} = \mathscr{L}  ->  another font
given x in Real ;; \underline{x} = x  ->  another font
given L in Real assume L > 0 ;; \mathcal{L} > 0  ->  proved
given L, L_cal in Real assume L > 0 ;; \boldsymbol{\mathcal{L}} > 0  ->  refuted
given L, $\mathfrak{L}$ in Real assume L > 0 ;; 𝔏 > 0  ->  refuted
given L, x in Real ;; let: \mathcal{L} = L x^2 ;; \frac{\partial \mathcal{L}}{\partial x} = 2Lx  ->  proved
given phi in Real ;; assume: \phi = 1 ;; \varphi = 1  ->  two readings
given T, P, F, N in Real ;; \mathrm{TP} \cdot \text{FN} = \mathrm{TN} \cdot \text{FP}  ->  not declared
given Delta, x, y in Real ;; x \Delta y = y \Delta x  ->  an increment
given d, x, y in Real ;; x \, \mathrm{d}y = y \, \mathrm{d}x  ->  a differential
given e in Real ;; \mathrm{e} = e  ->  Euler's number
given w_star in Real ;; w^* = w_*  ->  two readings
given x in Real ;; x^+ \ge 0  ->  nothing is known
"""

SPELLINGS = r"""
given x in Real^n, a in Real ;; 𝐱ᵀ𝐱 + 𝑎² = ‖𝑥‖₂² + a^2  ->  proved
given x in Real^n, y_hat in Real assume y_hat > 0 ;; ½ ∑ᵢ xᵢ² + ŷ⁻¹ + √(4) = \frac12 \|x\|^2 + \frac{1}{\hat y} + 2  ->  proved
given x in Real ;; \begin{aligned} x &amp;&lt; x + 1 \end{aligned}  ->  proved
given x in Real, $f_\parallel$, $f_\perp$ in Real ;; f_\parallel = f_\perp  ->  refuted
given x in Real ;; √2x = 0  ->  how far
given a in Real ;; \begin{equation} a + a = 2a (\#eq:sum-1) \end{equation}  ->  proved
given x, y in Real ;; \dv{x} \qty(x^2 + (x)) = \pdv[2]{\qty[x^3/3]}{x} + \pdv{(xy)}{x}{y}  ->  proved
given x in Real ;; \eval{x^2 + x}_{x=3} = \abs{-12} \qq{by definition}  ->  proved
given x in Real ;; \abs{x} = x \qif x > 0  ->  proved
given u in Real^n ;; \grad_{\vb{u}} \norm{\vb*{u}}^2 \vdot u = 2 \norm*{u}^2  ->  proved
\mqty(1 & 2 \\ 3 & 4) \mqty[1 \\ 0] = \pmqty{1 \\ 3}  ->  proved
given u in Real^n ;; \norm[1]{u} = \norm{u}  ->  not known what
given P, Q in Real ;; KL[P \,||\, Q] \ge 0  ->  no distribution
given $KL[P \,||\, Q]$ in Real ;; KL[P \| Q] = KL[P \,||\, Q]  ->  proved
"""


def outcome_of(row):
    *lines, formula = row.split(" ;; ")
    text = ""
    for keyword, _, rest in (
        line.partition(": ") if line.startswith(("let:", "assume:")) else (line, "", "") for line in lines
    ):
        text += f"<!-- verify: {keyword} -->\n\n" + (f"$${rest}$$\n\n" if rest else "")
    return check_text(f"{text}<!-- verify: check -->\n\n$${formula}$$\n", "notes.md")


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        row
        for rows in (RANGES, CONDITIONS, ARROWS, ARGUMENTS, REACH, SIDE_BY_SIDE, NUMBERS, SIGNS, SPELLINGS)
        for row in table(rows)
    ],
)
def test_outcome(row, expected):
    results = outcome_of(row)
    messages = [error.message for error in results.errors]
    if expected in VERDICTS:
        (claim,) = results.claims or [None]
        assert (messages, claim and claim.verdict) == ([], expected), claim and claim.statement
        assert expected != "unknown" or "two readings" in claim.notes[0] or "never holds" in claim.notes[0]
    else:
        assert any(expected in message for message in messages), (messages, [each.statement for each in results.claims])
        assert all(claim.verdict == "unknown" for claim in results.claims)


@pytest.mark.parametrize("middle", [r"\approx b", r"= \int b", r"= \unheardof{b}", "= c"])
def test_the_links_that_can_be_read_are_judged_and_the_check_fails(middle):
    for last, verdict in (("2a", "unknown"), ("3a", "refuted")):
        results = outcome_of(rf"given a, b in Real ;; a + a = {last} {middle}")
        assert len(results.errors) == 1 and results.claims[0].verdict == verdict
        assert results.files[0].displays[0].coverage == "unread"


def test_a_letter_in_another_font_is_its_own_where_the_prose_has_the_plain_one():
    text = "<!-- verify: given L in Real assume L > 0 check -->\n\n$$\\mathcal{L} > 0$$\n\n"
    assert check_text(text + "It is $L$-smooth.", "notes.md").errors
    assert check_text(text + "<!-- verify: reset -->\n\nIt is $L$-smooth.", "notes.md").ok
