# shellcheck shell=bash
# Helpers for the installer tests (trial.sh), which need root,
# debootstrap, xdotool, ImageMagick and an X display.
set -euo pipefail

# Run again in a private mount namespace, so that nothing stays mounted however the test ends.
[ -n "${IN_TRIAL:-}" ] || IN_TRIAL=yes exec unshare --mount "$0" "$@"

checkout=$(realpath "$(dirname "$0")/../..")
# shellcheck disable=SC2034
version=$(cd "$checkout/packaging" && python3 -c 'from common.checkout import version; print(version())')
# shellcheck disable=SC2034
table_endings="csv tsv xlsx xls ods arff tab mat parquet sav zsav dta"
mkdir -p "$checkout/build/trials"

fail() { echo "FAILED: $*" >&2; exit 1; }

mount_system() {
  mount -t proc proc "$1/proc"
  mount --rbind /dev "$1/dev"
  cp /etc/hosts /etc/resolv.conf "$1/etc/"
}

apt_in() {
  DEBIAN_FRONTEND=noninteractive LC_ALL=C chroot "$1" apt-get -qq -y "${@:2}" >/dev/null
}

# Waits for a window with this title, saves a screenshot and prints the window's id.
photograph() {
  local window
  window=$(timeout 60 xdotool search --sync --onlyvisible --name "$1" | head -1)
  [ -n "$window" ] || fail "no window is named $1"
  sleep 3
  import -window root "$checkout/build/trials/$2.png"
  echo "$window"
}

close_window() {
  xdotool windowactivate --sync "$1" key alt+F4
  timeout 30 sh -c "while xdotool getwindowname $1 >/dev/null 2>&1; do sleep 0.3; done"
}
