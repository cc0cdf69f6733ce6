"""What a file leaves unsaid: its layout, and what its rows, columns and values are."""
