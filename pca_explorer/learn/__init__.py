"""The Learn pages: one folder a lesson, with its numbers, sentences, figures and controls."""
