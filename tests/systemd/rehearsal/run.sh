#!/usr/bin/env bash
# Rehearses the life of a box with no Pi: installs twice into a scratch Debian root, then boots that root in QEMU, where
# guest.py plays, joins simulated Wi-Fi, upgrades, shuts down and uninstalls. It is too slow for CI.
#
#   sudo tests/systemd/rehearsal/run.sh bookworm|trixie DIR      on x86-64, with debootstrap and qemu-system-x86
set -euo pipefail
suite=${1:?bookworm or trixie} scratch=$(realpath -m "${2:?a scratch folder}")
here=$(dirname "$(readlink -f "$0")")
source=$(realpath "$here/../../..")
base=$scratch/base-$suite root=$scratch/root-$suite
declare -A python=([bookworm]=3.11 [trixie]=3.13)

inside() { # ROOT COMMAND...; the mount ends with the command
    # shellcheck disable=SC2016
    unshare --mount --pid --fork sh -c 'mount -t proc proc "$0/proc" && exec chroot "$0" "$@"' "$1" \
        env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive SYSTEMD_OFFLINE=1 "${@:2}"
}

[[ -d $base ]] || debootstrap --variant=minbase "$suite" "$base"
if [[ ! -e $base/prepared ]]; then
    printf '#!/bin/sh\nexit 101\n' | install -m 755 /dev/stdin "$base/usr/sbin/policy-rc.d" # start no service here
    inside "$base" apt-get update -qq
    inside "$base" apt-get install -y -qq --no-install-recommends linux-image-amd64 initramfs-tools systemd-sysv dbus \
        udev kmod wpasupplicant wireless-regdb hostapd iw iproute2 busybox curl python3
    touch "$base/prepared"
fi

rm -rf --one-file-system "$root"
cp -a "$base" "$root"
mkdir -p "$root"/{src,boot/firmware,tmp/lgpio/DEBIAN,tmp/lgpio/usr/lib/python3/dist-packages}
git -C "$source" ls-files -z | tar -C "$source" --null --ignore-failed-read -T - -c | tar -C "$root/src" -x

# What stands in for Pi OS: config.txt, its groups, raspi-config and lgpio. A folder of wheels stands in for PyPI.
printf 'dtparam=audio=on\n[pi5]\ndtoverlay=nospi10\n' | tee "$root/boot/firmware/config.txt" >"$root/config.txt.before"
for group in gpio i2c spi; do inside "$root" groupadd --system "$group"; done
printf '#!/bin/sh\necho "$*" >>/raspi-config.log\n' | install -m 755 /dev/stdin "$root/usr/bin/raspi-config"
cp "$here/lgpio.py" "$root/tmp/lgpio/usr/lib/python3/dist-packages/"
echo 'f /dev/gpiochip0 0660 root gpio' >"$root/etc/tmpfiles.d/header.conf"
printf 'Package: python3-lgpio\nVersion: 0\nArchitecture: all\nMaintainer: none\nDescription: stand-in\n' \
    >"$root/tmp/lgpio/DEBIAN/control"
inside "$root" sh -c 'dpkg-deb -b /tmp/lgpio /tmp/lgpio.deb && dpkg -i /tmp/lgpio.deb'
python3 -m pip download -qq --only-binary :all: --python-version "${python[$suite]}" --dest "$root/wheels" \
    -r "$source/requirements.txt" -c "$source/requirements-dev.txt" redis hatchling async-timeout # the last for Python 3.11.2
printf '[global]\nno-index = true\nfind-links = /wheels\n' >"$root/etc/pip.conf"
echo raspberrypi >"$root/etc/hostname"

inside "$root" /src/systemd/install.sh --wiring waveshare-hat --country gb
grep -x 'nonint do_wifi_country GB' "$root/raspi-config.log"
settings() { cat "$root"/{etc/starturn/config.toml,boot/firmware/config.txt,etc/passwd,etc/group}; }
first=$(settings)
inside "$root" /src/systemd/install.sh
[[ $(settings) == "$first" && $(cd "$root/opt/starturn" && echo *) == 'b current' ]]
echo 'ok: a second install replaces the program and nothing else'

echo 'options mac80211_hwsim radios=3' >"$root/etc/modprobe.d/radios.conf"
printf '[keyfile]\nunmanaged-devices=interface-name:wlan1;interface-name:wlan2\n' \
    >"$root/etc/NetworkManager/conf.d/radios.conf"
cat >"$root/etc/systemd/system/rehearsal.service" <<'END'
[Unit]
After=multi-user.target
[Service]
ExecStart=/usr/bin/python3 -u /src/tests/systemd/rehearsal/guest.py
StandardOutput=file:/dev/ttyS0
[Install]
WantedBy=graphical.target
END
inside "$root" sh -c 'systemctl enable rehearsal && systemctl mask serial-getty@ttyS0 hostapd'
rm -f "$root.img" "$root.log"
mkfs.ext4 -q -d "$root" "$root.img" 3G
for _ in 1 2; do # the first boot ends with the box's own Shut down
    timeout 1800 qemu-system-x86_64 -m 1024 -nic none -display none -serial stdio -no-reboot \
        -drive "file=$root.img,format=raw,if=virtio" -kernel "$root"/boot/vmlinuz-* -initrd "$root"/boot/initrd.img-* \
        -append 'root=/dev/vda rw quiet net.ifnames=0 mitigations=off' </dev/null | tee -a "$root.log"
    if grep -q Traceback "$root.log"; then exit 1; fi
done
grep -q 'The rehearsal passed' "$root.log"
