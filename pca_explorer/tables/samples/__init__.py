"""Tables that come from no file: examples, generators, and what is typed in."""
