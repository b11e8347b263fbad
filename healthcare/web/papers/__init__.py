"""The home's papers: a leaflet, a consent form, a door sign and the inspection pack."""
