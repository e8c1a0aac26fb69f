"""The LEDs and the buzzer."""

from contextlib import ExitStack

from gpiozero import DigitalOutputDevice, PWMOutputDevice

from hardware.board import Board
from hardware.part import Output, pin_remedy
from hardware.wiring import LightWiring

Tune = tuple[tuple[int, int], ...]
"""Notes as (hertz, milliseconds); 0 Hz is a rest."""


class Lights(Output[frozenset[str]]):
    """Shows the names of the lights that are on."""

    def __init__(self, wiring: LightWiring, board: Board) -> None:
        super().__init__("Lights", frozenset())
        self._pins = wiring.pins
        self._board = board

    def work(self, opened: ExitStack) -> None:
        leds = {
            name: opened.enter_context(DigitalOutputDevice(pin, pin_factory=self._board.pins))
            for name, pin in self._pins.items()
        }

        def write(lit: frozenset[str]) -> None:
            for name, led in leds.items():
                led.value = name in lit

        self.serve(write)

    def remedy(self, error: Exception) -> str:
        return pin_remedy(error)


class Buzzer(Output[Tune]):
    """A passive piezo. Driven as plain PWM: TonalBuzzer stops at 880 Hz, where a piezo is faint."""

    def __init__(self, pin: int, board: Board) -> None:
        super().__init__("Buzzer", ())
        self._pin = pin
        self._board = board

    def work(self, opened: ExitStack) -> None:
        piezo = opened.enter_context(PWMOutputDevice(self._pin, frequency=None, pin_factory=self._board.pins))
        self.show(())  # a tune that was missed is not played late

        def play(tune: Tune) -> None:
            for hertz, length_ms in tune:
                # With no frequency lgpio stops its PWM, which would otherwise cost CPU in silence.
                piezo.frequency = hertz or None
                piezo.value = 0.5 if hertz else 0
                self._stopping.wait(length_ms / 1000)
            piezo.frequency = None
            piezo.value = 0

        self.serve(play)

    def remedy(self, error: Exception) -> str:
        return pin_remedy(error)
