"""Trees and tables in forms that other programs take."""
