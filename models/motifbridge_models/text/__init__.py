"""Words to parameters: the prompt reader and the emotion model."""
