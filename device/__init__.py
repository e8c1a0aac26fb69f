"""The daemon and the command line: owns the state, stores it, and wires up the rest. Private to Starturn."""
