"""Files, YAML and checkpoints."""
