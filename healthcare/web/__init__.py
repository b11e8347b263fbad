"""The pages that staff use, in a folder for each feature. `templates/` and the tests use the same folder names.

A view finds what its user may see, calls a service or a presenter, and renders. A form checks what was typed, and
leaves it to the service to say whether it can be done. A presenter works out what a page shows, so that its template
holds no logic.
"""
