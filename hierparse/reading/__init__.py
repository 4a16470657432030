"""From a path to documents: kinds of file, tables and Markdown."""
