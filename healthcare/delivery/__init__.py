"""Messages to phones: `outbox` writes them, `sending` sends and records them, `channels` speak the protocols."""
