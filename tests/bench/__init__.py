"""Benchmarks of kingest. tests/bench/run.sh sets them up and runs them."""
