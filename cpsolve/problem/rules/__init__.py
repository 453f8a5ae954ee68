"""The things that users can demand. Each has an evaluator beside its lowering."""
