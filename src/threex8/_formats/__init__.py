"""What JSON and records share."""
