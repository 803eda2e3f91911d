"""Result tables computed from risk scores."""
