"""Whatever keeps Mien from watching or calling: a dead sensor, phone, worker or scheduler."""
