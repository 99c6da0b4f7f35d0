"""The macOS app bundle."""
