"""Changes that span several apps in one transaction."""
