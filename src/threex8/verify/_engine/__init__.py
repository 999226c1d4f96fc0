"""The claims about the engine: its source, evaluated symbolically, does what the model does."""
