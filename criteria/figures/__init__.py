"""Plotly figures, Graphviz trees and HTML tables. None of them needs the app."""
