"""Contests: who has entered, who is seated where, and how they stand."""
