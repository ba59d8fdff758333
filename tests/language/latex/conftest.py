"""The helpers here assert, so pytest should explain their failures."""

import pytest

pytest.register_assert_rewrite("tests.language.latex.notes")
