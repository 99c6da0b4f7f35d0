"""svmdesk's own files: projects and model files."""
