"""Results in, Plotly figures out. Pure functions, with one theme and no statistics."""
