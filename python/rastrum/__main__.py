"""`python -m rastrum` is the `rastrum` command."""

from _rastrum_command import main

if __name__ == "__main__":
    raise SystemExit(main())
