"""Making characters and levelling them (GG-9, GG-11, GG-17, GG-88 to GG-93)."""
