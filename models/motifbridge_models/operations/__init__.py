"""One file for each operation. An operation turns a request into constraints, and calls the models."""
