"""A stand-in for nmcli and the air around it, run as a program. Its world is a file beside it.

It knows only the command lines that the product sends. It has not been compared with a running NetworkManager.
"""

# ruff: noqa: PTH105, PTH123  (it runs hundreds of times, and importing json and pathlib would triple its time)
import marshal
import os
import sys

FILE = f"{sys.argv[0]}.world"
with open(FILE, "rb") as stream:
    world = marshal.load(stream)
profiles = world["profiles"]


def fail(status, message):
    print(f"Error: {message}.", file=sys.stderr)
    sys.exit(status)


def activate(uuid):
    profile = profiles[uuid]
    world["active"] = ""
    if secret := sys.stdin.read():
        key, _, spelt = secret.removesuffix("\n").partition(":")
        assert key == "802-11-wireless-security.psk"
        profile["psk"] = bytes(int(code, 8) for code in spelt.split("\\")[1:]).decode()
    if profile.get("wifi.mode") == "ap":
        if world["refuses_hotspot"]:
            fail(4, "Connection activation failed: Not authorized to share connections via wifi")
    elif profile["wifi.ssid"] not in world["air"]:
        fail(4, "Connection activation failed: The Wi-Fi network could not be found")
    elif world["air"][profile["wifi.ssid"]]["psk"] != profile.get("psk", ""):
        if secret:
            fail(3, "Timeout expired (12 seconds)")
        fail(4, "Connection activation failed: Secrets were required, but not provided")
    world["active"] = uuid


def main(words):
    if not world["running"]:
        fail(8, "NetworkManager is not running")
    match words:
        case ["--get-values", "DEVICE,TYPE,STATE,CON-UUID", "device", "status"]:
            print(f"eth0:ethernet:{'connected' if world['wired'] else 'unavailable'}:")
            print("lo:loopback:connected (externally):1")
            if world["radio"]:
                print(f"wlan0:wifi:{'connected' if world['active'] else world['radio']}:{world['active']}")
                print("p2p-dev-wlan0:wifi-p2p:disconnected:")
        case ["--get-values", "UUID,TYPE", "connection", "show"]:
            print("1:loopback", *(f"{uuid}:802-11-wireless" for uuid in profiles), sep="\n")
        case ["--get-values", "802-11-wireless.ssid", "connection", "show", "uuid", uuid]:
            print(profiles[uuid]["wifi.ssid"])
        case ["--get-values", "SSID-HEX,SIGNAL,SECURITY", "device", "wifi", "list", "ifname", "wlan0", "--rescan", _]:
            print(":90:WPA2\nFFFE:80:WPA2")  # a hidden name, and one that is not text
            for name, each in world["air"].items():
                print(f"{name.encode().hex().upper()}:{each['signal']}:{each['security']}")
        case ["connection", "add", "save", _, "type", "wifi", *pairs]:
            settings = dict(zip(pairs[::2], pairs[1::2], strict=True))
            assert settings["connection.uuid"] not in profiles
            profiles[settings["connection.uuid"]] = settings
        case ["--wait", _, "connection", "up", "uuid", uuid, "ifname", "wlan0", *rest]:
            assert rest in ([], ["passwd-file", "/dev/stdin"])
            activate(uuid)
        case ["connection", "delete", "uuid", uuid]:
            if profiles.pop(uuid, None) is None:
                fail(10, f"unknown connection '{uuid}'")
            if world["active"] == uuid:
                world["active"] = next((u for u, each in profiles.items() if each["wifi.ssid"] in world["air"]), "")
        case _:
            fail(2, f"argument '{words}' not understood")


try:
    assert sys.argv[1:3] == ["--escape", "no"]
    world["calls"].append(sys.argv[3:])
    main(sys.argv[3:])
finally:
    with open(f"{FILE}.new", "wb") as stream:
        marshal.dump(world, stream)
    os.replace(stream.name, FILE)
