"""What staff found and did: pain scores, actions and rechecks, distress without an alert, and a pilot's checks."""
