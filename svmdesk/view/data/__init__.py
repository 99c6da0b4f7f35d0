"""The Data page, which shows a table's plan and lets the user overrule it."""
