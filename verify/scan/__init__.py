"""Leads on notes that have no annotation: survey, links, uses, proposal, judging, annotating."""
