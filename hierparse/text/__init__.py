"""What a network is shown in place of the user's characters, and the way back to them."""
