"""Arithmetic and verdicts in words, and exercises. Sentences are `Markup`: HTML in which names stay text."""
