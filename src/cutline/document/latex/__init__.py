"""LaTeX as MathJax reads it, turned into MathML: tokens, then macros, then a tree, then math-core."""
