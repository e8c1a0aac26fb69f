#!/usr/bin/env bash
# Installs twice into a scratch Debian root and then uninstalls. The root is never booted. It is too slow for CI.
#
#   sudo tests/systemd/rehearse.sh bookworm|trixie DIR      needs debootstrap
set -euo pipefail
suite=${1:?bookworm or trixie} scratch=$(realpath -m "${2:?a scratch folder}")
source=$(realpath "$(dirname "$(readlink -f "$0")")/../..")
base=$scratch/base-$suite root=$scratch/root-$suite
declare -A python=([bookworm]=3.11 [trixie]=3.13)

inside() { # ROOT COMMAND...; the mount ends with the command
    # shellcheck disable=SC2016
    unshare --mount --pid --fork sh -c 'mount -t proc proc "$0/proc" && exec chroot "$0" "$@"' "$1" \
        env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive SYSTEMD_OFFLINE=1 "${@:2}"
}

# debootstrap can leave /proc mounted in the root, and copying that would fill the disk.
[[ -d $base ]] || unshare --mount debootstrap --variant=minbase --include=systemd,dbus "$suite" "$base"
rm -rf --one-file-system "$root"
cp -a --one-file-system "$base" "$root"
printf '#!/bin/sh\nexit 101\n' | install -m 755 /dev/stdin "$root/usr/sbin/policy-rc.d" # start no service here
mkdir -p "$root"/{src,boot/firmware,tmp/lgpio/DEBIAN}
git -C "$source" archive HEAD | tar -C "$root/src" -x

# What stands in for Pi OS: config.txt, its groups, raspi-config and lgpio. A folder of wheels stands in for PyPI.
printf 'dtparam=audio=on\n[pi5]\ndtoverlay=nospi10\n' | tee "$root/boot/firmware/config.txt" >"$root/config.txt.before"
for group in gpio i2c spi; do inside "$root" groupadd --system "$group"; done
printf '#!/bin/sh\necho "$*" >>/raspi-config.log\n' | install -m 755 /dev/stdin "$root/usr/bin/raspi-config"
printf 'Package: python3-lgpio\nVersion: 0\nArchitecture: all\nMaintainer: none\nDescription: stand-in\n' \
    >"$root/tmp/lgpio/DEBIAN/control"
inside "$root" sh -c 'dpkg-deb -b /tmp/lgpio /tmp/lgpio.deb && dpkg -i /tmp/lgpio.deb'
python3 -m pip download -qq --only-binary :all: --python-version "${python[$suite]}" --dest "$root/wheels" \
    -r "$source/requirements.txt" -c "$source/requirements-dev.txt" redis hatchling async-timeout # the last for Python 3.11.2
printf '[global]\nno-index = true\nfind-links = /wheels\n' >"$root/etc/pip.conf"
echo raspberrypi >"$root/etc/hostname"

inside "$root" /src/systemd/install.sh --wiring waveshare-hat --country gb
grep -x 'nonint do_wifi_country GB' "$root/raspi-config.log"
install -D <(echo 'a saved game') "$root/var/lib/starturn/starturn.db"
kept() { cat "$root"/{etc/starturn/config.toml,var/lib/starturn/starturn.db}; }
settings() { kept && cat "$root"/{boot/firmware/config.txt,etc/passwd,etc/group}; }
first=$(settings) owned=$(kept)

inside "$root" /src/systemd/install.sh
[[ $(settings) == "$first" && $(cd "$root/opt/starturn" && echo *) == 'b current' ]]
echo 'ok: a second install replaces the program and nothing else'

inside "$root" /src/systemd/install.sh --uninstall
cmp "$root/boot/firmware/config.txt" "$root/config.txt.before"
[[ $(kept) == "$owned" && ! -e $root/opt/starturn && $(<"$root/etc/passwd") != *starturn* ]]
echo 'ok: uninstalling leaves only the saved games and the settings'
