"""One map for both languages: subjects, their areas, and each paper's place."""
