"""`requal score`: testing the product with a judge that has earned the right."""
