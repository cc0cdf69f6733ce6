"""Sentences, figures and tables for one topic. The pages and the report both show these."""
