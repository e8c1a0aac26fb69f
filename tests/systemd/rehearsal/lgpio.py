"""Stands in for lgpio and the Pi's header, but needs what the real one needs: the chip's file and a writable folder.

Writing a pin's number to the FIFO `finger` taps the button on that pin.
"""

import os
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import gpiozero.pins.local

gpiozero.pins.local.get_pi_revision = lambda: 0xC03114  # a Pi 4

SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE = 32, 64, 128
RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3
error = OSError
_modes, _levels, _callbacks = {}, {}, {}


def gpiochip_open(chip):
    return os.open(f"/dev/gpiochip{chip}", os.O_RDWR)


gpiochip_close = os.close


def gpio_get_chip_info(handle):
    return 0, 58, "gpiochip0", "pinctrl-bcm2711"


def gpio_claim_input(handle, pin, flags=0):
    _modes[pin] = flags


def gpio_claim_alert(handle, pin, edges, flags=0):
    _modes[pin] = flags


def gpio_claim_output(handle, pin, level=0):
    _modes[pin], _levels[pin] = 2, level


def gpio_get_mode(handle, pin):
    return _modes[pin]


def gpio_read(handle, pin):
    return _levels.get(pin, 1)


def gpio_write(handle, pin, level):
    _levels[pin] = int(level)


def callback(handle, pin, edges, function):
    _callbacks[pin] = function
    return SimpleNamespace(cancel=lambda: _callbacks.pop(pin, None))


def gpio_set_debounce_micros(*_):
    pass


gpio_free = tx_pwm = gpio_set_debounce_micros


def _follow(finger):
    while True:
        for pin in map(int, finger.read_text().split()):
            for level in (0, 1):
                _levels[pin] = level
                _callbacks[pin](0, pin, level, time.monotonic_ns())
                time.sleep(0.2 + level)


Path("finger").unlink(missing_ok=True)
os.mkfifo("finger")
threading.Thread(target=_follow, args=(Path("finger").resolve(),), daemon=True).start()
