"""Who viewed, changed or exported what, and when."""
