"""The Windows setup, and the scripts that it installs."""
