"""Runs as root inside the rehearsal's virtual machine, which has no network but three simulated radios.

wlan0 is the box's. wlan1 is a house router and wlan2 a phone, each in a network namespace of its own.
"""

import json
import re
import subprocess
import time
from pathlib import Path

SSID, PASSWORD = '-w "Café": a\\b; $x', " p\\101ss: 'wörd' #1 "
DATA, CONFIG, BOOT = Path("/var/lib/starturn"), Path("/etc/starturn/config.toml"), Path("/boot/firmware/config.txt")
BOOTED = Path("/booted-once")


def sh(command, check=True, stdin=None):
    done = subprocess.run(command, shell=True, text=True, input=stdin, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert not (check and done.returncode), f"{command}: {done.stdout}"
    return done.stdout.strip()


def until(what, check):
    deadline = time.monotonic() + 480
    while not check():
        assert time.monotonic() < deadline, what
        time.sleep(2)
    print("ok:", what)


def api(path, body=None):
    token = (DATA / "gm-token").read_text()
    post = "" if body is None else "-H 'Content-Type: application/json' -d @-"
    return sh(f"curl -sSm 60 -H 'Authorization: Bearer {token}' {post} http://127.0.0.1{path}", stdin=json.dumps(body))


def do(type, **fields):
    while '"busy"' in (answer := api("/api/commands", {"type": type, **fields})):
        time.sleep(2)
    assert "error" not in json.loads(answer), answer
    return answer


def unit(name):
    return sh(f"systemctl show starturn --value -p {name}")


def reached(namespace, address):
    return (
        sh(f"ip netns exec {namespace} curl -sm 5 -o /dev/null -w '%{{http_code}}' http://{address}/healthz", False)
        == "200"
    )


def on_house():
    return reached("house", "192.168.7.50")


def on_hotspot():
    return "type AP" in sh("iw dev wlan0 info") and "10.42.0.1" in sh("ip -4 address show wlan0")


def named(address):
    return address in sh("avahi-resolve -4 -n starturn.local", False)


def the_game():
    state = json.loads(api("/api/state"))
    return [c["name"] for c in state["combatants"]], state["round"], state["card"]


def start_radios():
    sh("modprobe mac80211_hwsim")
    for namespace, radio in (("house", "wlan1"), ("phone", "wlan2")):
        phy = Path(f"/sys/class/net/{radio}/phy80211/name").read_text().strip()
        sh(f"ip netns add {namespace} && iw phy {phy} set netns name {namespace}")
    Path("/run/house.conf").write_text(
        f"interface=wlan1\nchannel=6\nhw_mode=g\nssid2={SSID.encode().hex()}\n"
        f"wpa=2\nwpa_key_mgmt=WPA-PSK\nrsn_pairwise=CCMP\nwpa_passphrase={PASSWORD}\n"
    )
    sh("ip netns exec house hostapd -B -P /run/house.pid /run/house.conf")
    sh("ip -n house address add 192.168.7.1/24 dev wlan1")
    sh("ip netns exec house dnsmasq -p 0 -F 192.168.7.50,192.168.7.50 -l /run/house.leases")


def first_boot():
    do("add", name="Vex", side="party", rank=2)
    do("next")
    BOOTED.write_text(repr(the_game()))
    assert sh(f"stat -c %U /proc/{unit('MainPID')}") == "starturn"
    print("ok: it plays on port 80 with no network, as its own user")

    start_radios()
    until("the hotspot starts by itself", on_hotspot)
    name, password = re.search(r"(Starturn-\w+)\. Its password is (\w+)", do("set_hotspot")).groups()
    Path("/run/phone.conf").write_text(f'network={{\nssid="{name}"\npsk="{password}"\n}}\n')
    sh("ip netns exec phone wpa_supplicant -B -i wlan2 -c /run/phone.conf")
    lease = re.search(r"lease of (\S+)", sh("ip netns exec phone busybox udhcpc -i wlan2 -t 30 -nq -s /bin/true"))[1]
    sh(f"ip -n phone address add {lease}/24 dev wlan2")
    until("a phone joins it and reaches the box", lambda: reached("phone", "10.42.0.1"))
    until("starturn.local is the hotspot's address", lambda: named("10.42.0.1"))

    do("join_wifi", name=SSID, password="not the one")
    until("a wrong password is named", lambda: "the password is wrong. The box is on its hotspot" in api("/gm"))
    until("and the phone is back", lambda: reached("phone", "10.42.0.1"))
    do("join_wifi", name=SSID, password=PASSWORD)
    until("an awkward name and password join the house", on_house)
    until("starturn.local follows", lambda: named("192.168.7.50"))
    do("scan_wifi")
    do("join_wifi", name="Nowhere", password="not the one")
    until("an absent network is named", lambda: "it is not in reach. The box is back on" in api("/gm"))
    do("set_hotspot")
    until("Hotspot now", on_hotspot)
    do("set_hotspot", on=False)
    until("Back to Wi-Fi", on_house)
    assert "wörd" not in sh("journalctl -b")

    for forbidden in ("nmcli general hostname other", "nmcli radio wifi off", "systemctl stop avahi-daemon"):
        answer = sh(f"runuser -u starturn -- {forbidden}", False)
        assert re.search("authoriz|privileges|denied|authentication", answer, re.I), answer
    print("ok: polkit grants nothing more")

    assert unit("NRestarts") == "0"
    sh(f"kill -STOP {unit('MainPID')}")
    until("the watchdog restarts a frozen daemon", lambda: (unit("NRestarts"), unit("SubState")) == ("1", "running"))
    assert repr(the_game()) == BOOTED.read_text()

    print("Shutting down from the menu")
    Path("/run/starturn/presses").write_text("shut down")
    time.sleep(120)
    raise AssertionError("the box is still on")


def second_boot():
    assert "Deactivated successfully" in sh("journalctl -b -1 -u starturn -n 5")
    start_radios()
    until("the saved network is joined at boot", on_house)
    print(sh("timeout 90 starturn doctor </dev/null", False))
    until("the doctor hands the pins back", lambda: unit("SubState") == "running")

    before = CONFIG.read_text(), BOOT.read_text(), (DATA / "gm-token").read_text()
    # pip is too slow under emulation, and run.sh has already run it twice.
    print(sh("bash -c 'source /src/systemd/install.sh; build_program() { fresh=$PROGRAM/b; }; main' rehearsal"))
    assert (CONFIG.read_text(), BOOT.read_text(), (DATA / "gm-token").read_text()) == before
    assert repr(the_game()) == BOOTED.read_text()
    print("ok: installing over a running box keeps its game")

    for _ in range(2):
        print(sh("/src/systemd/install.sh --uninstall"))
    assert BOOT.read_text() == Path("/config.txt.before").read_text()
    left = sh("find /etc /opt /usr/local -name '*starturn*'; getent passwd starturn; getent group starturn", False)
    assert left == "/etc/starturn", left
    assert (DATA / "starturn.db").exists()
    print("The rehearsal passed")


try:
    print(sh("systemctl --version | head -1; nmcli --version"))
    until("systemd hears that it is ready", lambda: unit("SubState") == "running")
    second_boot() if BOOTED.exists() else first_boot()
except BaseException:
    print(
        sh("journalctl -b -u starturn -n 30 -o cat; journalctl -b -u NetworkManager -n 60 -o cat; nmcli device", False)
    )
    raise
finally:
    sh("systemd-run --on-active=2 systemctl poweroff")
