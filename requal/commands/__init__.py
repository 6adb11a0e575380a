"""One module for each public function. Those that start a flow are in flows/."""
