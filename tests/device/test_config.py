import re
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.config import Config, ConfigError, _section_in, load, parse
from hardware.wiring import PRESETS

DOCS = Path(__file__).parents[2] / "docs"
SECTIONS = {f.name: section for f in msgspec.structs.fields(Config) if (section := _section_in(f.type))}


def test_no_file_is_the_breadboard():
    config = load(None)
    assert (config.buttons.pins, config.panel.controller) == ({"next": 17, "back": 27, "menu": 22}, "ssd1306")
    assert (config.server.port, config.server.max_streams, config.hall.redis_url) == (8080, 64, None)


@pytest.mark.parametrize("preset", PRESETS)
def test_one_line_chooses_a_preset(preset):
    assert parse(f'wiring = "{preset}"').buttons.pins == PRESETS[preset]["buttons"]


def test_a_file_changes_only_what_it_names():
    config = parse('wiring = "waveshare-hat"\n[panel]\nrotate = 180\n[buttons]\nnext = 4\nselect = "none"')
    assert (config.panel.controller, config.panel.rotate) == ("sh1106", 180)
    assert (config.buttons.next, config.buttons.back, config.buttons.select) == (4, 20, None)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[buttons]\nback = 17", "next and back both use GPIO17. Change one under [buttons]."),
        ("[buttons]\nnext = 5", "next under [buttons] and a under [encoder] both use GPIO5"),
        ("[lights]\nred = 2", "GPIO2 belongs to the panel's I2C bus. Change red under [lights]."),
        ('[rfid]\nport = "/dev/serial0"\n[buzzer]\npin = 15', "GPIO15 belongs to the RFID reader's UART"),
        ("[buttons]\nnxt = 4", "Unknown key 'nxt' under [buttons]. Did you mean next?"),
        ("[Panel]\nrotate = 0", "Did you mean panel?"),
        ("max_streams = 3", "under [server]"),
        ("port = 80", "under [pads] or [rfid] or [server]"),
        ('[panel]\nwiring = "one-button"', "Move it above the first [section]."),
        ('wiring = "bonnet"', 'Use one of "breadboard"'),
        ("[buttons]\nnext = 40", "next = 40 under [buttons] will not do. Use a BCM pin number from 0 to 27"),
        ("[buttons]\nnext = true", "next = true under"),
        ("[panel]\nrotate = 90", "Use one of 0, 180."),
        ("[server]\nmax_streams = 257", "from 1 to 256"),
        ('[server]\nnames = "box.lan"', "a list of host names"),
        ("[hall]\nredis_url = 6379", "some text in quotes"),
        ('[panel]\ncontroller = "ssd1322"', 'Set bus = "spi"'),
        ('[encoder]\na = "none"', "two pins"),
        ('[pads]\nport = "a"', "double brackets"),
        ("[[pads]]\nbaud = 9600", "port is missing under [[pads]]"),
        ('[[pads]]\nport = "a"\nbuttons = ["flip"]', "'flip' under [[pads]]"),
        ('[[pads]]\nport = "a"\n[rfid]\nport = "a"', "Two parts use the port 'a'"),
        ("panel = 3", "Write [panel]"),
        ("wiring = one-button", "line 1"),
        ("#" * 70_000, "65,536"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_with_its_remedy(text, said):
    with pytest.raises(ConfigError) as raised:
        parse(text)
    assert said in str(raised.value)


def test_files_as_editors_save_them(tmp_path):
    path, text = tmp_path / "config.toml", '[hall]\r\ntable_name = "Café"\r\n'
    with pytest.raises(ConfigError, match="Cannot read"):
        load(path)
    path.write_bytes(text.encode("utf-8-sig"))
    assert load(path).hall.table_name == "Café"
    path.write_bytes(text.encode("utf-16"))
    with pytest.raises(ConfigError, match="Save it again as UTF-8"):
        load(path)


VALUES = ["17", "-1", "1e400", "nan", '"none"', '""', '"a\\nb"', "[]", "[1]", '["next"]', "{}", "[{}]", "1979-05-27"]
KEYS = [(name, key) for name, section in SECTIONS.items() for key in section.__struct_fields__]


@given(st.lists(st.tuples(st.sampled_from(KEYS), st.sampled_from(VALUES), st.booleans()), max_size=3))
def test_any_setting_loads_or_gets_one_line(settings):
    text = "\n".join(f"{name}{f'.{key}' * dotted} = {value}" for (name, key), value, dotted in settings)
    try:
        assert isinstance(parse(text), Config)
    except ConfigError as error:
        assert "\n" not in str(error)


def test_the_docs_examples_load_and_every_key_is_documented():
    pages = [(DOCS / f"{name}.md").read_text("utf-8") for name in ("config", "build", "serial")]
    examples = re.findall(r"```toml\n(.*?)```", "".join(pages), re.S)
    assert len(examples) > 3
    for example in examples:
        parse(example)
    assert [key for _, key in KEYS if f"`{key}`" not in pages[0]] == []
