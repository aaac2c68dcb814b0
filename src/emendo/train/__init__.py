"""Recipes, the trainer, tuning and export."""
