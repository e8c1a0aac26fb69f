"""What is connected where. Each field's description is the remedy shown when its value is wrong."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

Pin = Annotated[Annotated[int, Meta(ge=0, le=27)] | None, Meta(description='a BCM pin number from 0 to 27, or "none"')]
Port = Annotated[str, Meta(min_length=1, description='a serial port in quotes, such as "/dev/ttyACM0"')]
Index = Annotated[int, Meta(ge=0, le=255, description="a whole number from 0 to 255")]
Seconds = Annotated[int, Meta(ge=0, le=86_400, description="whole seconds up to 86400, or 0 for never")]

KEYS = ("next", "back", "menu", "up", "down", "left", "right", "select")


class Section(Struct, frozen=True, kw_only=True):
    pass


class PanelWiring(Section, frozen=True):
    controller: Literal["ssd1306", "ssd1309", "sh1106", "ssd1322"] = "ssd1306"
    bus: Literal["i2c", "spi"] = "i2c"
    i2c_port: Index = 1
    address: Annotated[int, Meta(ge=0x08, le=0x77, description="a 7-bit I2C address, usually 0x3C or 0x3D")] = 0x3C
    spi_port: Index = 0
    spi_device: Index = 0
    dc: Pin = 24
    reset: Pin = None
    rotate: Literal[0, 180] = 0
    contrast: Index = 207
    dim_after_s: Seconds = 120
    sleep_after_s: Seconds = 600

    @property
    def size(self) -> tuple[int, int]:
        return (256, 64) if self.controller == "ssd1322" else (128, 64)

    @property
    def node(self) -> str:
        return f"/dev/i2c-{self.i2c_port}" if self.bus == "i2c" else f"/dev/spidev{self.spi_port}.{self.spi_device}"

    @property
    def turn_on_bus(self) -> str:
        return f"{self.node} is missing. Run `sudo raspi-config nonint do_{self.bus} 0` and restart the Pi."


class ButtonWiring(Section, frozen=True):
    next: Pin = None
    back: Pin = None
    menu: Pin = None
    up: Pin = None
    down: Pin = None
    left: Pin = None
    right: Pin = None
    select: Pin = None
    debounce_ms: Annotated[int, Meta(ge=1, le=200, description="whole milliseconds from 1 to 200")] = 25
    hold_ms: Annotated[int, Meta(ge=250, le=5000, description="whole milliseconds from 250 to 5000")] = 600

    @property
    def pins(self) -> dict[str, int]:
        return {key: pin for key in KEYS if (pin := getattr(self, key)) is not None}


class EncoderWiring(Section, frozen=True):
    a: Pin = None
    b: Pin = None


class LightWiring(Section, frozen=True):
    blue: Pin = None
    red: Pin = None

    @property
    def pins(self) -> dict[str, int]:
        return {name: pin for name, pin in (("blue", self.blue), ("red", self.red)) if pin is not None}


class BuzzerWiring(Section, frozen=True):
    pin: Pin = None


class PadWiring(Section, frozen=True):
    port: Port
    baud: Literal[9600, 19200, 38400, 57600, 115200] = 115200
    buttons: Annotated[
        tuple[str, ...], Meta(max_length=32, description='a list of up to 32 jobs, such as ["next", "seat:Kira"]')
    ] = ("next", "back", "menu")


class ReaderWiring(Section, frozen=True):
    port: Port


class GpioWiring(Section, frozen=True):
    chip: Annotated[Index | None, Meta(description='the N of /dev/gpiochipN, or "none" to find it by label')] = None


class Wiring(Section, frozen=True):
    panel: PanelWiring = PanelWiring()
    buttons: ButtonWiring = ButtonWiring()
    encoder: EncoderWiring = EncoderWiring()
    lights: LightWiring = LightWiring()
    buzzer: BuzzerWiring = BuzzerWiring()
    pads: tuple[PadWiring, ...] = ()
    rfid: ReaderWiring | None = None
    gpio: GpioWiring = GpioWiring()

    def claims(self) -> Iterator[tuple[int, str, str]]:
        """Every pin in use, with the section and key that ask for it. A bus's own pins have no section."""
        panel = self.panel
        if panel.bus == "i2c" and panel.i2c_port == 1:
            yield from ((pin, "", "the panel's I2C bus") for pin in (2, 3))
        if panel.bus == "spi" and panel.spi_port == 0:
            yield from ((pin, "", "the panel's SPI bus") for pin in (7, 8, 9, 10, 11))
        if self.rfid and self.rfid.port in ("/dev/serial0", "/dev/ttyS0", "/dev/ttyAMA0"):
            yield from ((pin, "", "the RFID reader's UART") for pin in (14, 15))
        sections: dict[str, dict[str, int | None]] = {
            "panel": {"dc": panel.dc if panel.bus == "spi" else None, "reset": panel.reset},
            "buttons": {**self.buttons.pins},
            "encoder": {"a": self.encoder.a, "b": self.encoder.b},
            "lights": {**self.lights.pins},
            "buzzer": {"pin": self.buzzer.pin},
        }
        for section, pins in sections.items():
            yield from ((pin, section, key) for key, pin in pins.items() if pin is not None)


PRESETS: dict[str, dict[str, dict[str, object]]] = {
    "breadboard": {
        "buttons": {"next": 17, "back": 27, "menu": 22},
        "encoder": {"a": 5, "b": 6},
        "lights": {"blue": 20, "red": 21},
        "buzzer": {"pin": 12},
    },
    "one-button": {"buttons": {"next": 17}},
    "adafruit-bonnet": {"buttons": {"next": 6, "back": 5, "menu": 4, "up": 17, "down": 22, "left": 27, "right": 23}},
    "waveshare-hat": {
        "panel": {"controller": "sh1106", "bus": "spi", "dc": 24, "reset": 25},
        "buttons": {"next": 21, "back": 20, "menu": 16, "up": 6, "down": 19, "left": 5, "right": 26, "select": 13},
    },
}
