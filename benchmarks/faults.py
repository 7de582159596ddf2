"""Break every long job with every kind of fault: 100 seeded rounds of the fault tests."""

import os
import sys
from pathlib import Path

import pytest

if __name__ == "__main__":
    os.environ["TDB_FAULT_ROUNDS"] = "100"
    tests = Path(__file__).parents[1] / "tests/operations/test_faults.py"
    sys.exit(pytest.main([str(tests), "--quiet", "--capture=no", "--tb=short"]))
