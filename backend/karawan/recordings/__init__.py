"""Takes as they were uploaded, and the audio derived from them."""
