"""What a link that is false by itself may rest on, and the search for it."""
