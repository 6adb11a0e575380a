"""The demo project: a support assistant, and scripted judges of it."""
