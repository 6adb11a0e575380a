"""Keeping an audit current: the checks on a grant, and what follows a change of judge or rubric."""
