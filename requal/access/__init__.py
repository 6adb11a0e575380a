"""Reading a project's data: views, SQL and exports. None of it writes to the store."""
