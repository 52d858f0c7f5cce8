"""The rules, by subject. `checks.registry` collects them."""
