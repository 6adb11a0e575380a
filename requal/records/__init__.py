"""The plain data that steps hand on: figures, decisions, grants, findings, the audit and the lock."""
