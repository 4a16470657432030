"""The metrics that training reports, and the columns that each compares."""

COLUMNS_OF_METRIC = {
    "UPOS": ["upos"],
    "XPOS": ["xpos"],
    "UFeats": ["feats"],
    "UAS": ["head"],
    "LAS": ["head", "deprel"],
}
