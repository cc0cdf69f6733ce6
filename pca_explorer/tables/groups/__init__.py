"""The table of groups: reading it, and finding its rows in the data."""
