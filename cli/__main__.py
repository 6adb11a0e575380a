"""`python -m requal.cli`."""

from requal.cli.main import main

main(prog_name="requal")
