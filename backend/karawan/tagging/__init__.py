"""The domain of each prompt, from a language model and from people."""
