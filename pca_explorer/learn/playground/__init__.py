"""Points to drag, a line to turn and a unit to change."""
