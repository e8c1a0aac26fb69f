"""The pins and buses that parts are connected to, on a Raspberry Pi."""

import os
from pathlib import Path
from typing import Any, Protocol

from luma.core.interface.serial import i2c

from hardware.part import HardwareError

GET_LGPIO = (
    "Run `sudo apt install python3-lgpio`, and use a virtual environment made with --system-site-packages. "
    "On a PC, use --hardware sim."
)


class Board(Protocol):
    @property
    def pins(self) -> Any:
        """A gpiozero pin factory."""

    def i2c(self, port: int, address: int) -> Any:
        """An open luma serial interface."""

    def spidev(self) -> Any:
        """An unopened `spidev.SpiDev`."""


class Pi:
    def __init__(self, chip: int | None = None, dev: Path = Path("/dev")) -> None:
        lgpio = _import_lgpio()
        self.chip = _header_chip(lgpio, dev) if chip is None else chip
        try:
            # Named, because gpiozero's own search hides the error and settles for a factory that cannot work.
            from gpiozero.pins.lgpio import LGPIOFactory

            self.pins = LGPIOFactory(chip=self.chip)
        except Exception as error:
            raise HardwareError(
                f"Cannot use the pins of gpiochip{self.chip} ({error}). Check that this is a Raspberry Pi, that this "
                "user is in the gpio group, and chip under [gpio]."
            ) from None

    def i2c(self, port: int, address: int) -> Any:
        # Left to open the bus itself, luma sends a block in one transaction and not 32 bytes at a time.
        return i2c(port=port, address=address)

    def spidev(self) -> Any:
        try:
            import spidev
        except ImportError:
            raise HardwareError("The spidev library is missing. Run `sudo apt install python3-spidev`.") from None
        return spidev.SpiDev()


def _import_lgpio() -> Any:
    try:
        import lgpio
    except ImportError:
        raise HardwareError(f"The pin library, lgpio, is missing. {GET_LGPIO}") from None
    except OSError:
        raise HardwareError(
            f"lgpio cannot make its pipe in {Path.cwd()}. Start Starturn from a folder that it may write to."
        ) from None
    if not hasattr(lgpio, "gpiochip_open"):
        raise HardwareError(f"This lgpio is PyPI's empty placeholder. Run `pip uninstall lgpio`. {GET_LGPIO}")
    return lgpio


def _header_chip(lgpio: Any, dev: Path) -> int:
    """By label, since its number has moved between kernels."""
    nodes = sorted(dev.glob("gpiochip[0-9]*"))
    for node in nodes:
        number = int(node.name.removeprefix("gpiochip"))
        try:
            handle = lgpio.gpiochip_open(number)
        except lgpio.error:
            continue
        *_, label = lgpio.gpio_get_chip_info(handle)
        lgpio.gpiochip_close(handle)
        if label.startswith(("pinctrl-rp1", "pinctrl-bcm2")):
            return number
    if not all(os.access(node, os.R_OK | os.W_OK) for node in nodes):
        raise HardwareError("This user may not use the pins. Run `sudo usermod -aG gpio $USER` and log in again.")
    raise HardwareError("No Raspberry Pi pin header was found. Set chip under [gpio], or on a PC use --hardware sim.")
