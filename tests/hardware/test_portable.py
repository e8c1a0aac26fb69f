import subprocess
import sys

WITHOUT_POSIX = """
import sys
import serial  # has a back end of its own for each system
for name in ("fcntl", "termios", "grp", "pwd", "smbus2", "spidev", "lgpio", "RPi"):
    sys.modules[name] = None
from device.config import parse
from hardware.loop import Loop
from hardware.rig import Rig
from hardware.sim.board import SimBoard
for preset in ("breadboard", "waveshare-hat"):
    config = parse(f'wiring = "{preset}"')
    rig = Rig(config, board := SimBoard(config.panel), Loop(), on_gesture=print, on_tag=print, on_faults=print)
    rig.start()
    print(rig.faults, board.glass.on)
    rig.stop()
"""


def test_the_simulation_needs_no_module_that_windows_lacks():
    done = subprocess.run([sys.executable, "-c", WITHOUT_POSIX], capture_output=True, text=True, check=False)
    assert done.stdout == "{} True\n" * 2, done.stderr
