"""Tables of another shape, brought to one sample a row: turned, or spread into columns."""
