"""What is built on the engine. Each tool can be read alone."""
