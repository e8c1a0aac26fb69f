"""The box on the table: what its controls do and what its panel, lights and buzzer show. Only the public view."""

from device.box.box import Box

__all__ = ["Box"]
