"""The names that LaTeX and its common packages define, as far as finding formulas and following macros needs them."""

from __future__ import annotations


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def commands(listed: str) -> frozenset[str]:
    return frozenset(f"\\{word}" for word in words(listed))


def _starred(listed: str) -> frozenset[str]:
    return frozenset(word + star for word in words(listed) for star in ("", "*"))


DISPLAYS = _starred(
    """equation align alignat flalign xalignat gather multline eqnarray displaymath aligned split IEEEeqnarray dmath
    empheq"""
)
VERBATIM = _starred("verbatim Verbatim BVerbatim LVerbatim lstlisting minted alltt spverbatim pyverbatim tcblisting")
NOT_PRINTED = _starred("comment filecontents CCSXML luacode pycode")
FLOATS = _starred("figure table wrapfigure wraptable subfigure tikzpicture tabular algorithm center sidewaystable")
# A mark passes into and out of these, and those of `\newtheorem`.
AROUND_TEXT = _starred(
    """document abstract proof theorem lemma proposition corollary definition remark example claim assumption
    exercise solution note fact conjecture problem thm lem prop cor defn itemize enumerate description center
    flushleft flushright quote quotation subequations minipage frame block small footnotesize scriptsize widetext
    appendices appendix tcolorbox mdframed framed shaded restatable fleqn samepage sloppypar spacing multicols"""
)
HEADINGS = commands("part chapter section subsection subsubsection paragraph subparagraph frametitle")
TEXT_IN_MATH = commands(
    "text mbox hbox textrm textbf textit textsf texttt textnormal textup textsc intertext shortintertext fbox tag"
)
# Each leaves its argument out of the page, or prints it for the authors alone.
HIDING = commands("setbox sbox savebox phantom hphantom vphantom todo note index hypersetup pdfinfo write")
# Of beamer. Each prints its argument on some slides.
OVERLAYS = commands("only uncover visible alert action")
# Commands of running text whose arguments are groups, and that print no formula of their own.
WITHIN_PROSE = commands(
    """emph textbf textit textrm textsf texttt textsc textsl textup textnormal text underline textcolor color mbox
    hbox fbox footnote footnotemark footnotetext marginpar caption label ref eqref cref Cref autoref pageref cite
    citep citet citealp citeauthor parencite textcite item noindent indent par newline linebreak newpage clearpage
    pagebreak nopagebreak smallskip medskip bigskip vspace hspace vfill hfill quad qquad centering raggedright em
    it bf rm sf tt sc itshape bfseries normalfont tiny scriptsize footnotesize small normalsize large Large LARGE
    huge Huge ldots dots LaTeX TeX allowdisplaybreaks displaybreak setlength addtolength abovedisplayskip
    belowdisplayskip jot pause qed qedhere relax unskip maketitle title author date thanks enquote S P index href
    url boldmath unboldmath protect sloppy c v u H centerline shortstack onslide nobreak vskip enskip
    resizebox scalebox parbox makebox raisebox colorbox linewidth
    textwidth columnwidth baselineskip""",
)
# What a class or package may restyle, and still is what it was.
SKELETON = (
    HEADINGS
    | {f"\\{name}" for name in DISPLAYS | VERBATIM}
    | commands(
        "[ ] ( ) \\ begin end document input include usepackage RequirePackage newtheorem verb par relax protect"
    )
    | commands("label nonumber eqno tag maketitle array")
)
STRUCTURE = (
    SKELETON
    | WITHIN_PROSE - commands("S P c v u H text")
    | {f"\\{name}" for name in FLOATS | AROUND_TEXT - _starred("solution note")}
    | commands("bibliography thebibliography tableofcontents cases matrix pmatrix bmatrix")
)

_LETTERS = """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi
    varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma
    Upsilon Phi Psi Omega ell hbar imath jmath aleph wp Re Im partial nabla infty emptyset top bot prime dagger
    star ast"""
_FONTS = """mathbf mathrm mathit mathsf mathtt mathcal mathnormal hat bar tilde vec dot ddot check breve acute
    grave widehat widetilde overline underline overrightarrow underbrace overbrace rm bf it cal mathop
    displaystyle textstyle scriptstyle mbox textbf textit textrm"""
_OPERATIONS = """frac sqrt sum prod int oint lim limsup liminf min max sup inf arg log ln lg exp sin cos tan cot
    sec csc arcsin arccos arctan sinh cosh tanh coth det dim ker deg gcd hom Pr cdot times div pm mp circ bullet
    odot otimes oplus cup cap bigcup bigcap setminus wedge vee dots ldots cdots vdots ddots left right middle big
    Big bigg Bigg bigl bigr Bigl Bigr biggl biggr langle rangle lfloor rfloor lceil rceil lbrace rbrace vert Vert
    quad qquad limits nolimits"""
_RELATIONS = """le leq ge geq ne neq in ni notin subset subseteq supset supseteq sim simeq approx cong equiv
    propto prec preceq succ succeq ll gg perp parallel mid to gets mapsto rightarrow leftarrow Rightarrow
    Leftarrow Leftrightarrow iff not neg lnot land lor forall exists stackrel doteq models vdash angle triangle
    choose over bmod pmod"""
_AMSMATH = "text operatorname boldsymbol dfrac tfrac binom lvert rvert lVert rVert pmb dotsc dotsb substack"
_AMSSYMB = "mathbb mathfrak varnothing intercal"
_OF_TEXT = """a b c d H i j k l L o O P r S t u v aa AA ae AE oe OE ss dag ddag begin end input include section
    subsection paragraph item label ref cite emph footnote caption par relax def let newcommand renewcommand
    documentclass usepackage ensuremath maketitle title author date NewDocumentCommand"""

STANDARD = commands(f"{_LETTERS} {_FONTS} {_OPERATIONS} {_RELATIONS} {_OF_TEXT}")
# In an inline formula, any other command may be a relation.
NO_RELATIONS = commands(f"{_LETTERS} {_FONTS} {_OPERATIONS} {_AMSMATH} {_AMSSYMB} bm mathscr R N Z Q C E norm abs")

_WITH_AMSMATH = commands(f"{_AMSMATH} eqref implies impliedby overset underset iint mod tag notag boxed")
PROVIDED_BY = {
    "amsmath": _WITH_AMSMATH,
    "mathtools": _WITH_AMSMATH | commands("coloneqq eqqcolon mathclap DeclarePairedDelimiter"),
    "amsfonts": commands("mathbb mathfrak"),
    "amssymb": commands(f"{_AMSSYMB} leqslant geqslant triangleq lesssim gtrsim square"),
    "amsthm": commands("proof qed qedhere theoremstyle"),
    "bm": commands("bm"),
    "nicefrac": commands("nicefrac"),
    "hyperref": commands("href url hypersetup autoref"),
    "commath": commands("norm abs dif Dif od pd dod dpd md del cbr sbr eval set envert enVert intoo intcc"),
    "physics": _WITH_AMSMATH
    | commands(
        """norm abs qty pqty bqty Bqty vqty eval order comm acomm vb va vu vdot cross grad curl laplacian tr Tr
        trace rank erf Res dd dv pdv fdv var bra ket braket ketbra ip op ev expval mel mqty pmqty bmqty dmat imat
        flatfrac"""
    ),
}

# These define no macro that an author's own might be taken for. Of any other, the file must be there to be read.
INSTALLED = words(
    """article report book letter slides proc minimal memoir beamer standalone subfiles exam amsart amsbook amsproc
    scrartcl scrreprt scrbook extarticle extreport extbook revtex4 revtex4-1 revtex4-2 IEEEtran acmart
    elsarticle llncs tufte-handout tufte-book ctexart ctexrep ctexbook ctexbeamer jsarticle a4wide academicons
    accents acro acronym adjustbox afterpage algorithm algorithm2e algorithmic algorithmicx algpseudocode
    alltt amsbsy amscd amsfonts amsmath amsopn amsrefs amssymb amstext amsthm animate appendix apptools array
    arydshln attachfile authblk autonum babel background balance bbding bbm bbold beton biblatex bibentry
    bigints bigstrut blindtext blkarray bm bookmark booktabs breakcites boxedminipage braket breakurl breqn calc calrsfs
    cancel caption cases ccfonts centernot changepage charter chngcntr circuitikz cite CJK CJKutf8 cleveref
    cmap cmbright color colortbl comment commath courier csquotes csvsimple ctex cuted datetime datetime2
    dblfloatfix dcolumn diagbox dirtytalk docmute doi draftwatermark dsfont ebgaramond empheq enumerate
    enumitem environ epigraph epsf epsfig epstopdf esint eso-pic esvect etex etoolbox eucal eufrak euler
    eulervm eurosym euscript everypage expl3 exscale extarrows fancybox fancyhdr fancyvrb filecontents fix-cm
    fixltx2e fixme float floatrow flushend fontawesome fontawesome5 fontenc fontspec footmisc footnote forest
    forloop fourier framed fullpage gensymb geometry glossaries graphics graphicx grffile helvet hhline
    hyperref hypcap hyphenat ifluatex ifpdf iftex ifthen ifxetex imakeidx import inconsolata indentfirst
    inputenc kantlipsum keyval kotex kpfonts kvoptions lastpage latexsym letltxmacro lettrine libertine lineno
    lipsum listings lmodern longtable lscape luatex85 makecell makeidx marginnote marvosym mathabx mathdesign
    mathdots mathpazo mathptmx mathrsfs mathtools mdframed mdwlist mhchem microtype minitoc minted mleftright
    moreverb multicol multirow nag nameref natbib nccmath needspace newfloat newpxmath newpxtext newtxmath
    newtxtext newunicodechar nicefrac nicematrix nomencl ntheorem optidef orcidlink overpic palatino paralist
    parskip pdflscape pdfpages pdfsync pgf pgffor pgfpages pgfplots pgfplotstable physics pifont placeins
    polyglossia psfrag pstricks pxfonts ragged2e refcount relsize rotating scalerel sectsty setspace shadethm
    showkeys showlabels sidecap silence siunitx soul stackengine stackrel stfloats stmaryrd subcaption subfig
    subfigure svg tablefootnote tabu tabularx tabulary tcolorbox tensor textcase textcomp textgreek textpos
    theorem thm-restate thmtools threeparttable tikz tikz-cd times titlesec titletoc titling tocbibind tocloft
    todonotes totcount transparent txfonts type1cm typearea ulem underscore unicode-math units upgreek upquote
    url varioref varwidth verbatim version versions wasysym wrapfig xargs xcolor xeCJK xfrac xifthen xkeyval
    xparse xpatch xr xr-hyper xspace xstring xurl xy yfonts zref"""
)
MARGIN_PACKAGE = "verify-marks"  # which `--format latex` writes. It defines nothing for an author, and is never read
INSTALLED_INPUTS = words("""glyphtounicode glyphtounicode-cmr epsf xy xypic pdfcolor amssym amssym.def colordvi""")
