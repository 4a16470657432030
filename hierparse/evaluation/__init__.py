"""Scores, breakdowns, significance and reports, for the output of any parser."""
