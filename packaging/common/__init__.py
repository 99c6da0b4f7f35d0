"""What the three installers share: a private Python with svmdesk, its licences and its icon."""
