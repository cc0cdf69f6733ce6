"""Streamlit state, controls, and the one function that shows a figure."""
