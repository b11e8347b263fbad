"""The building: the home, its units, their rooms, and the places in each room."""
