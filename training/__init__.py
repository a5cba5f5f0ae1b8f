"""The recipe for `expert` and the evaluator: see docs/expert.md."""
