"""From chains of relations to statements: commas, rows, arrows and words such as "for all" between them."""
