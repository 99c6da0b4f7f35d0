"""The application around the pages: starting, crashes, files, exports and dialogs."""
