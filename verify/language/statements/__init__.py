"""From definitions, claims and proof steps as written to the checks that they ask for."""
