#!/usr/bin/env bash
# trial.sh FOLDER: install, use and remove dist/'s .deb in a copy of a bare Debian 12,
# which is made in FOLDER on the first run.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../common/trial_steps.sh"

bare=$(realpath -m "${1:?Name a folder for the chroot.}")
root=$bare.trial
[ -d "$bare" ] || debootstrap --variant=minbase bookworm "$bare"
rm -rf --one-file-system "$root"
cp -a "$bare" "$root"
mount_system "$root"
chroot "$root" useradd --create-home ada

# Runs a command as an unprivileged user, in the current folder if that lies inside the chroot.
as_user() {
  local folder=/home/ada
  [[ $PWD == "$root"/* ]] && folder=${PWD#"$root"}
  chroot --userspec=ada:ada "$root" \
    env -C "$folder" HOME=/home/ada LANG=C.UTF-8 LC_ALL= PATH=/usr/bin "$@"
}
export -f as_user
export root

cp "$checkout/dist/svmdesk_${version}_amd64.deb" "$root/tmp/package.deb"
apt_in "$root" update
apt_in "$root" install --no-install-recommends /tmp/package.deb
! compgen -G "$root/usr/bin/python*" || fail "the system has a Python"
python3 "$checkout/packaging/smoke.py" "bash -c 'as_user svmdesk \"\$@\"' -" --folder "$root/tmp"

# Installed after the smoke test, so that it ran with only the package's own dependencies.
apt_in "$root" install --no-install-recommends libglib2.0-bin desktop-file-utils x11-utils
cp "$checkout/resources/examples/overlapping.csv" "$root/home/ada/my data.csv"
for ending in $table_endings; do
  echo 1 >"$root/tmp/table.$ending"
  type=$(as_user gio info -a standard::content-type "/tmp/table.$ending" | sed -n 's/.*type: //p')
  [[ $(as_user gio mime "$type") == *svmdesk.desktop* ]] || fail ".$ending does not offer svmdesk"
done
as_user gio launch /usr/share/applications/svmdesk.desktop "my data.csv"
close_window "$(photograph "my data.csv" debian-csv)"
as_user svmdesk fit "my data.csv" --save "my project.svmdesk" >/dev/null
as_user gio open "my project.svmdesk"
close_window "$(photograph "my project" debian-project)"
echo "ok: the menu entry opens a CSV file, and a project opens by its type"

# Only a person can judge these screenshots; the smoke test has checked the numbers.
cp "$checkout/resources/examples/sine.csv" "$root/home/ada/regression.csv"
PYTHONPATH=$checkout/packaging python3 -c 'import smoke
for row in smoke.TEXTS: print(*row, sep=",")' >"$root/home/ada/texts.csv"
cp "$checkout/packaging/samples/lesson.svmdesk" "$root/home/ada/"
for name in regression.csv texts.csv lesson.svmdesk; do
  as_user gio launch /usr/share/applications/svmdesk.desktop "$name"
  close_window "$(photograph "${name%.*}" "debian-${name%.*}")"
done
echo "ok: the window opens a regression, free text and a lesson"

library=$root/usr/lib/x86_64-linux-gnu/libEGL.so.1
mv "$library" "$root/tmp/"
as_user gio launch /usr/share/applications/svmdesk.desktop 2>/dev/null
close_window "$(photograph "^svmdesk$" debian-without-qt)"
mv "$root/tmp/libEGL.so.1" "$library"
echo "ok: a dialog appears if Qt cannot load"

apt_in "$root" remove svmdesk
! find "$root"/{etc,opt,usr,var/lib} -iname '*svmdesk*' | grep . || fail "files were left behind"
[ -f "$root/home/ada/my project.svmdesk" ] || fail "the user's project is gone"
echo "ok: removal leaves only the user's files"
