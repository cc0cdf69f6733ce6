"""What the Learn pages say and show."""
