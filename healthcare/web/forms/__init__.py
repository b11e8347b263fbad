"""What staff type, checked for form. Whether it can be done is for the services to say."""
