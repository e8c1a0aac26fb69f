"""What lies beneath the drivers when there is no Pi: pins, buses and a panel that decodes what it is sent."""
