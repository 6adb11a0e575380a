"""The project that `requal init` makes."""
