"""The mean recalls that the depth paper reports on its private recordings. The colour paper ends before its results."""

PUBLISHED_RECALLS = {
    "pca-hmm": 0.62,
    "pca-lda-hmm": 0.65,
    "ica-hmm": 0.835,
    "lbp-hmm": 0.8791,
    "ldp-hmm": 0.8916,
    "ldpp-hmm": 0.9125,  # From its table. Its text says 0.9167.
    "ldpp-dbn": 0.9667,
    "grey-pca-hmm": 0.58,
    "grey-pca-lda-hmm": 0.615,
    "grey-ica-hmm": 0.805,
    "grey-lbp-hmm": 0.8125,
    "grey-ldp-hmm": 0.8291,
    "grey-ldpp-hmm": 0.8958,
    "grey-ldpp-dbn": 0.925,
}
