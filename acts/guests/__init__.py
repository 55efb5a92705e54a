"""Guest writers, and invitations that carry a Character or a guest's posts."""
