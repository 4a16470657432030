"""From sentences to a file: CoNLL-U, the table of words, the workbook and the page of trees."""
