"""A file as people save it reads as the clean one does, or is refused with its cause."""

from decimal import Decimal

import pytest

from verify.documents.source import SourceError
from verify.svm.tables.dataset import read_dataset

BODY = "0.5,-1.25,cat\n1200.5,3,cat\n2,0.001,dog\n"
CLEAN = "x,z,kind\n" + BODY
ROWS = [[Decimal(cell) for cell in line.split(",")[:2]] for line in BODY.split()]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
LABEL_FIRST = "0,0.5,-1.25\n0,1200.5,3\n1,2,0.001\n"


def numbered(first, separator, name="{}"):
    return "".join(f"{name.format(n)},{line}\n" for n, line in enumerate(BODY.split(), first)).replace(",", separator)


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_dataset(path, **options)

    return read


SAME = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": GERMAN,
    "decimal commas, no header": GERMAN.partition("\n")[2],
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "decimal commas in quotes": '"0,5","-1,25",cat\n"1200,5",3,cat\n2,"0,001",dog',
    "thousands points": GERMAN.replace("1200", "1.200"),
    "thousands commas": CLEAN.replace("1200.5", '"1,200.5"'),
    "thousands spaces": GERMAN.replace("1200", "1\u00a0200"),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs, and numbers in labels": BODY.replace(",", "\t").replace("cat", "group 1").replace("dog", "group 2"),
    "title of numbers and spaces": "Run 1 of 2 on 3 May 2024 at 10 30 with 7 8 9\n" + CLEAN,
    "bars": CLEAN.replace(",", "|"),
    "aligned by spaces": CLEAN.replace(",", "   "),
    "separator line": "sep=;\n" + GERMAN,
    "bom": "\ufeff" + BODY,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no header": BODY,
    "title": "My pets\n\n" + CLEAN,
    "title, no header": "My pets\n" + BODY,
    "padded title": "My pets,,\nExported,2024,\n,,\n" + CLEAN,
    "title as wide as the table": "Pets, 2024, weighed\nsecond line\n" + CLEAN,
    "title wider than the table": "a, b, c, d, e\n" + GERMAN,
    "title that is a number": "2024\n" + CLEAN,
    "comments": "# from the lab\n" + CLEAN.replace("2,0", "# dogs\n2,0"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,\n  \n"),
    "quotes": "\n".join(",".join(f'"{cell}"' for cell in line.split(",")) for line in CLEAN.split()),
    "spaces": CLEAN.replace(",", " , "),
    "space before a quote": CLEAN.replace(",cat", ', "cat"'),
    "header over two lines": CLEAN.replace("z", '"z\n(cm)"'),
    "header with a number": CLEAN.replace("z", "2020"),
    "numbered header": "0,1,label\n" + BODY,
    "header named Na": CLEAN.replace("z", "Na"),
    "header named as a class": CLEAN.replace("kind", "dog"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "pandas index": ",x,z,kind\n" + "".join(f"{n},{line}\n" for n, line in enumerate(BODY.split())),
    "pandas index, read and written again": "Unnamed: 0,x,z,kind\n" + numbered(0, ","),
    "row numbers with a name": "No.,x,z,kind\n" + numbered(1, ","),
    "pandas index, twice over": "Unnamed: 0.1,Unnamed: 0,x,z,kind\n" + numbered(0, ",", "{0},{0}"),
    "pandas index of some rows": "Unnamed: 0,x,z,kind\n" + numbered(17, ","),
    "R's row names, no header": numbered(4, " ", '"{}"'),
    "label_id first": "label_id,x,z\n" + LABEL_FIRST,
    "identifiers": "PetId,x,z,kind\n" + numbered(842302, ","),
    "R's row names": '"x" "z" "kind"\n' + numbered(1, " ", '"{}"'),
    "R's row names of a subset": '"x" "z" "kind"\n' + numbered(51, " ", '"{}"'),
    "R's row names in words": '"x" "z" "kind"\n' + numbered(1, " ", '"pet {}"'),
    "R's row names with commas": '"x","z","kind"\n' + numbered(1, ",", '"{}"'),
    "R's row names with tabs and no quotes": "x\tz\tkind\n" + numbered(1, "\t"),
    "NumPy's header": "# x z kind\n" + BODY.replace(",", " "),
    "label first": "label,x,z\n" + LABEL_FIRST,
    "class first, in capitals, under a title": "My pets\nCLASS;x;z\n" + LABEL_FIRST.replace(",", ";"),
    "label first, in NumPy's header": "# target,x,z\n" + LABEL_FIRST,
    "label first, and numbered columns": "label,0,1\n" + LABEL_FIRST,
    "y first": "y,x1,x2\n" + LABEL_FIRST,
    "label first, and a coordinate y": "label,x,y\n" + LABEL_FIRST,
    "other spellings": CLEAN.replace("0.001", "1E-3").replace("0.5,-", "+.5,−"),
    "labels 0 and 1": BODY.replace("cat", "0").replace("dog", "1"),
    "labels by value": CLEAN.replace("cat", "9", 1).replace("cat", "9.0").replace("dog", "10"),
    "labels as signs": CLEAN.replace("cat", "-").replace("dog", "+"),
    "labels in mixed case": CLEAN.replace("cat", "Cat", 1).replace("dog", "Dog"),
    "labels in two normal forms": CLEAN.replace("cat", "caf\u00e9", 1).replace("cat", "cafe\u0301"),
    "labels with commas": GERMAN.replace("cat", "cat, wild"),
}


@pytest.mark.parametrize("name", SAME)
def test_the_same_data(read, name):
    data = read(SAME[name])
    assert (data.rows.tolist(), data.signs, data.numbers) == (ROWS, [-1, -1, 1], [1, 2, 3])


@pytest.mark.parametrize(
    ("content", "options", "signs"),
    [
        ("kind,x\nb,1\na,2", {"label": "Kind"}, [1, -1]),
        ("b,1\na,2", {"label": "1"}, [1, -1]),
        ("0,1,2\n5,6,1\n7,8,0", {"header": True}, [1, -1]),
        ("name,x,y\nAl,1,0\nBo,2,1", {"ignore": ["name"]}, [-1, 1]),
        ("1,5;Al;a\n2,5;Bo;b", {"ignore": ["2"]}, [-1, 1]),
        ("Al,1,0\nBo,2,1", {"ignore": ["1"]}, [-1, 1]),
        ("0,a\n1,b\n2,c", {"positive": "b"}, [-1, 1, -1]),
        ("0,a\n1,b\n2,c", {"negative": "b"}, [1, -1, 1]),
        ("0,1.0\n1,-1.0", {"positive": "-1"}, [-1, 1]),
        ("0,NA\n1,EU", {"positive": "NA"}, [1, -1]),
        ("0,é\n1,a".encode("utf-16"), {"encoding": "utf-16"}, [1, -1]),
        ("1,234\ta\n2,500\tb", {"decimal": "comma"}, [-1, 1]),
    ],
)
def test_options(read, content, options, signs):
    assert read(content, **options).signs == signs


@pytest.mark.parametrize(
    ("content", "options", "rows"),
    [
        ("label,a,b\n0,0,0\n0,1,1\n1,5,0\n1,6,1", {}, [[0, 0], [1, 1], [5, 0], [6, 1]]),
        ("label,a,b\n0,0,0\n1,5,1", {"label": "b"}, [[0, 0], [1, 5]]),
        ("class,a,b\n0,0,0\n1,5,1", {"ignore": ["class"]}, [[0], [5]]),
        ("class,x\na,1\nb,2\nb,3", {}, [[1], [2], [3]]),
        ("x,y,kind\n5,0,0\n6,1,1", {}, [[5, 0], [6, 1]]),
        ("Vg,Id,kind\n5,0.5,0\n6,1,1", {}, [[5, 0.5], [6, 1]]),
        ('"x" "y"\n"1" 0 "cat"\n"2" 2 "cat"\n"3" 1 "dog"', {}, [[0], [2], [1]]),
        ("x y\n7 0 cat\n9 1 dog", {"header": True}, [[0], [1]]),
        ("My pets\n7 0 cat\n9 1 dog", {"header": False}, [[7, 0], [9, 1]]),
        ("income;class\n1.200;a\n950;a\n1.100;b", {"decimal": "comma"}, [[1200], [950], [1100]]),
        ("6,793|a\n1,200|b", {"decimal": "point"}, [[6793], [1200]]),
        ("6,5|a\n1,25|b", {}, [[6.5], [1.25]]),
        ("1,234,567|c1\n2,000,000|c2", {}, [[1234567], [2000000]]),
        ("1 234 567;a\n2 000 000;b", {}, [[1234567], [2000000]]),
        ("1.250,a\n950,b", {}, [[1.25], [950]]),
        ("1,250;a\n2,500;b", {}, [[1.25], [2.5]]),
        ("1.250\ta\n0.125\tb", {}, [[1.25], [0.125]]),
        ("1.5,\t2,\ta\n2.5,\t3,\tb", {}, [[1.5, 2], [2.5, 3]]),
        ("x,kind\n1,2 doors\n3,4 seats", {}, [[1], [3]]),
        ("0,1\n1,0\n2,0", {}, [[0], [1], [2]]),
    ],
)
def test_the_points_are_those_that_the_author_meant(read, content, options, rows):
    assert read(content, **options).rows.tolist() == rows


def test_whatever_is_left_out_is_named_and_rows_keep_their_numbers(read):
    data = read("Pets\n,x,kind,\n0,5,a,\n1,6,b,\n\n2,8,c,", positive="a", negative="c")
    assert data.numbers == [1, 3]
    for words in ("line 1 is read as a title", "column 1 is left out", "after column 3", "'b' (1 row)"):
        assert words in " ".join(data.notes)


def test_a_column_that_numbers_the_rows_is_pointed_out(read):
    data = read("t,x,y\n" + "".join(f"{n},7,{n // 5}\n" for n in range(10)))
    assert data.columns == ["t", "x"]
    assert "--ignore 1" in data.notes[0]


@pytest.mark.parametrize(
    ("content", "options", "line", "column", "words"),
    [
        (CLEAN.replace(",3,", ",,"), {}, 3, 2, "row 2, column 2 (z): the cell is empty"),
        ("T\n\n" + CLEAN.replace(",3,", ",NaN,"), {}, 5, 2, "row 2, column 2 (z): 'NaN'"),
        (CLEAN.replace(",3,", ",inf,"), {}, 3, 2, "'inf' is not a finite number"),
        (CLEAN.replace(",3,", ",1_0,"), {}, 3, 2, "'1_0' is not"),
        (CLEAN.replace(",3,", ",1e999999999,"), {}, 3, 2, "exponent"),
        (CLEAN.replace(",3,", f",{'1' * 2000},"), {}, 3, 2, "2000 characters"),
        (CLEAN.replace(",3,", ","), {}, 3, 3, "2 cells where the table has 3"),
        (CLEAN.replace(",3,", ",3,4,"), {}, 3, 4, "4 cells where the table has 3"),
        (CLEAN.replace("dog", ""), {}, 4, 3, "row 3, column 3 (kind): the label is empty"),
        (CLEAN.replace("dog", "nan"), {}, 4, 3, "missing label"),
        (CLEAN.replace(",3,cat", ',3,"cat'), {}, 3, 1, "quote"),
        (CLEAN + CLEAN, {}, 5, 1, "row 4, column 1 (x): 'x'"),
        # A bad first row is neither a header nor a title.
        ("abc,1,cat\n" + BODY, {}, 1, 1, "row 1, column 1: 'abc'"),
        ("NaN,NaN,cat\n" + BODY, {}, 1, 1, "row 1, column 1: 'NaN'"),
        ("abc,1,dog\n1,2,cat\n2,3,cat", {}, 1, 1, "'abc'"),
        ("1,2\n" + BODY, {}, 1, 3, "row 1, column 3"),
        ("abc,2,\n" + BODY, {}, 1, 1, "'abc'"),
        ("1\t\t2\ta\n\t3\t4\tb\n5\t6\t\tb", {}, 1, 2, "row 1, column 2: the cell is empty"),
        (",,cat\n" + BODY, {}, 1, 1, "empty"),
        ("x,z,kind\nabc,def,cat\n" + BODY, {}, 2, 1, "'abc'"),
        ("x,z,kind\nabc,def,bird\n" + BODY, {"positive": "bird"}, 2, 1, "'abc'"),
        ("x,z,kind\nabc\n" + BODY, {}, 2, 2, "1 cell"),
        (CLEAN.replace("dog", "cat"), {}, 1, 3, "only one class, 'cat' (3 rows)"),
        ("0,a\n1,b\n2,c", {}, 1, 2, "3 classes: 'a' (1 row), 'b' (1 row), 'c' (1 row)"),
        (CLEAN, {"positive": "cow"}, 1, 3, "no row has the label 'cow'"),
        (CLEAN, {"positive": "cat", "negative": "CAT"}, 1, 3, "both name"),
        (CLEAN, {"label": "sort"}, 1, 1, "one of x, z, kind"),
        (CLEAN, {"ignore": ["x", "z"]}, 1, 1, "no column is left"),
        (CLEAN, {"ignore": ["kind"]}, 1, 3, "is the label"),
        (CLEAN.replace("z", "x"), {"label": "x"}, 1, 2, "several columns"),
        (",x,y\n7,1,a\n3,2,b", {}, 1, 1, "--ignore 1"),
        ("x,y\n1,5,a\n2,5,b", {}, 1, 1, "2 names, but the rows have 3 cells"),
        ("x,z,y\n1,0\n2,1", {}, 1, 1, "3 names, but the rows have 2 cells"),
        ("1,234\ta\n2,500\tb", {}, 1, 1, "--decimal"),
        ("1.234;a\n2,5;b", {}, 1, 1, "--decimal"),
        ("income;class\n1.200;a\n950;a\n1.100;b", {}, 2, 1, "'1.200' could have a decimal mark or a thousands mark"),
        *((f"950{each}a\n1.200{each}b", {}, 2, 1, "--decimal") for each in "\t| "),
        ("950;a\n1,200;b", {}, 2, 1, "--decimal"),
        ("x|class\n6,793|a\n1,200|b", {}, 2, 1, "--decimal"),
        ("6,793|a\n1,200|b", {}, 1, 1, "--decimal"),
        ("6,5 a\n1,2 b", {}, 1, 1, "within a number"),
        *(
            (f"{cells},cat\n" + BODY, {}, 1, 1, "row 1, column 1")
            for cells in ("inf,inf", "Inf,-Inf", "#DIV/0!,#REF!", "None,nan", "-,-", "5kg,7kg", "$1,$2", "low,low")
        ),
        ("inf,inf,bird\n" + BODY, {"positive": "cat"}, 1, 1, "'inf'"),
        ("x y\n1 0 cat\n2 1 dog", {}, 1, 1, "--header if each row starts with its own name"),
        ("class,a,b\n0,0,0\n1,5,1", {}, 1, 1, "give --label 1 or --label 3"),
        ("a,label,kind\n0,0,cat\n5,1,dog", {}, 1, 2, "give --label 2 or --label 3"),
        ("target,a,label\n0,0,0\n1,5,1", {}, 1, 1, "give --label 1 or --label 3"),
        ("0,1\n0.5,0\n1.0,0\n2.5,1", {}, 1, 1, "--header or --no-header"),
        ("0,1,2\n5,6,0\n5,7,0\n8,9,1\n9,9,1", {"positive": "1"}, 1, 1, "--header or --no-header"),
        ("1,5;a\n2.5;b", {}, 2, 1, "use one mark"),
        ("1\n2\n", {}, 1, 1, "one column"),
        ("x,y\n", {}, 1, 1, "no rows"),
        ("", {}, 1, 1, "no data"),
        ("0,a\n1,é".encode("cp1252"), {}, 2, 1, "--encoding"),
        (CLEAN.encode("utf-16-le"), {}, 1, 1, "--encoding"),
        (CLEAN, {"encoding": "klingon"}, 1, 1, "not a known"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_refusals(read, content, options, line, column, words):
    with pytest.raises(SourceError) as caught:
        read(content, **options)
    assert words in caught.value.message
    assert (caught.value.span.line, caught.value.span.column) == (line, column)


TWO_WAYS = "0,0,0\n0,1,1\n1,5,0\n1,6,1\n"


@pytest.mark.parametrize("name", ["Survived", "is_spam", "class_id", "species_id"])
def test_two_columns_that_could_be_the_label(read, name):
    with pytest.raises(SourceError, match="give --label 1 or --label 3"):
        read(f"{name},a,b\n{TWO_WAYS}")
    assert read(f"{name},a,b\n{TWO_WAYS}", label="1").signs == [-1, -1, 1, 1]
    assert read(f"{name},a,b\n{TWO_WAYS}", ignore=["1"]).signs == [-1, 1, -1, 1]


@pytest.mark.parametrize(
    "text",
    [
        *(header + TWO_WAYS for header in ("", "x1,x2,xor\n", "smokes,age,y\n", "smokes,age,outcome\n")),
        "smokes,age,pet\n" + TWO_WAYS.replace("0\n", "cat\n").replace("1\n", "dog\n"),
    ],
)
def test_a_feature_may_have_two_values(read, text):
    data = read(text)
    assert data.signs == [-1, 1, -1, 1] and len(data.columns) == 2


def test_an_index_out_of_order_is_no_feature_unasked(read):
    with pytest.raises(SourceError, match="may only number the rows; give --ignore 1"):
        read("index,x,z,kind\n" + numbered(17, ","))
