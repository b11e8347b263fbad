"""One module a page. Each finds what its user may see, calls a service or a presenter, and renders."""
