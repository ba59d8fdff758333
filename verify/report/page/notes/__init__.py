"""The author's own text and formulas on the page. They are only shown: a claim is typeset from its typed tree."""
